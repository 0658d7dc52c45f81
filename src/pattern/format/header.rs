//! A pattern file's metadata: size, rule, position and comments.

use glam::{I64Vec3, IVec3, UVec3};

use super::text::{strip_prefix, value, values};
use super::unread::Unread;
use super::{Overrides, Problem, topology};
use crate::pattern::{Edges, FURTHEST, Pattern, PatternFile, Region, State, max_span};
use crate::rule::{Dimensions, ParsedRule, Rule};
use crate::words::{Message, message};

/// The only extra state of LifeHistory and LifeSuper that affects evolution: it kills its neighbours.
const BOUNDARY: u32 = 6;

#[derive(Default)]
pub struct Header<'a> {
    overrides: Overrides<'a>,
    pub is_3d: bool,
    /// The pattern's size as claimed, which may be wrong.
    pub size: Option<UVec3>,
    /// Whether a line has named the format.
    pub has_signature: bool,
    /// The position of the parser's origin in the world. In RLE3 it is relative to the world's corner.
    pub position: Option<I64Vec3>,
    generation: u64,
    reading: Option<ParsedRule>,
    world_size: Option<UVec3>,
    edges: Edges,
    /// The position and the RLE of the cells in the margin of an open board.
    pub margin: (IVec3, String),
    comments: String,
    pub notices: Vec<Message>,
    pub unread: Unread,
}

/// How the state numbers in a file map to cell states.
#[derive(Clone, Copy)]
pub struct States {
    /// The number of states in the rule, if a rule is given.
    pub count: Option<u16>,
    /// The lowest state number that is refused.
    limit: u16,
    /// For a rule such as LifeHistory: its base rule, and whether boundary cells may be dropped.
    pub marks: Option<(Rule, bool)>,
}

impl States {
    pub fn of_number(self, number: u32) -> Result<State, Problem> {
        match self.marks {
            Some((rule, false)) if number == BOUNDARY => Err(Problem::Boundary(rule)),
            Some(_) => Ok((number % 2) as State),
            None if number < self.limit.into() => Ok(number as State),
            None => Err(Problem::State { state: number, states: self.limit }),
        }
    }
}

/// Whether a line is the first of a Life 1.05 or 1.06 file.
pub fn is_life_1_header(line: &str) -> bool {
    strip_prefix(line, "#Life").is_some_and(|rest| rest.trim_start().starts_with("1."))
}

impl<'a> Header<'a> {
    pub fn new(text: &str, overrides: Overrides<'a>) -> Self {
        Self { overrides, unread: Unread::of(text), ..Self::default() }
    }

    fn add_comment(&mut self, parts: &[&str]) {
        self.comments.extend(parts.iter().copied().chain(["\n"]));
    }

    /// Stores a `#` line as a comment, escaped if needed so that it is not read as a directive once saved above the
    /// cells.
    pub fn keep_as_comment(&mut self, line: &str) {
        let is_plain = line.starts_with("#C ") || {
            let mut trial = Self::default();
            trial.read_comment(line).is_ok() && trial.comments.trim_end() == line
        };
        self.add_comment(&[if is_plain { "" } else { "#C " }, line]);
    }

    /// Reads a directive or a comment. Returns `false` if the line is neither.
    pub fn read_comment(&mut self, line: &str) -> Result<bool, Problem> {
        let after = |prefix| strip_prefix(line, prefix);
        // In old files `#R` gives a position.
        let is_rule = |rest: &&str| {
            !rest.split_whitespace().all(|word| word.parse::<i64>().is_ok())
                && rest.starts_with(char::is_whitespace)
        };
        if let Some(fields) = after("#CXRLE").or(after("#VIDA ")) {
            self.read_fields(fields)?;
        } else if let Some(fields) = after("3D ").filter(|rest| rest.contains('=')) {
            self.is_3d = true;
            self.read_fields(fields)?;
        } else if let Some(rule) = after("#R").filter(is_rule) {
            self.read_rule(rule)?;
        } else if let Some(text) = after("#D").filter(|rest| !rest.starts_with(char::is_alphabetic))
        {
            self.add_comment(&["#C", text]);
        } else if !line.starts_with('#') {
            return Ok(false);
        } else if is_life_1_header(line) {
            self.has_signature = true;
        } else if !line.eq_ignore_ascii_case("#N") {
            // A bare `#N` is dropped, since it only says that the rule is Life.
            self.add_comment(&[line]);
        }
        Ok(true)
    }

    fn read_fields(&mut self, fields: &str) -> Result<(), Problem> {
        let tight = fields.split_whitespace().collect::<Vec<_>>().join(" ");
        let tight = tight.replace(" =", "=").replace("= ", "=").replace(", ", ",");
        for (key, text) in tight.split(' ').filter_map(|field| field.split_once('=')) {
            let within = |limit: u32| move |at: &i32| at.unsigned_abs() <= limit;
            match key.to_ascii_lowercase().as_str() {
                "version" => match value(text)? {
                    ..=1 => {}
                    version => return Err(Problem::Version(version)),
                },
                "gen" => self.read_generation(text)?,
                "edges" => match value(text) {
                    Err(_) if self.overrides.has_edges => {}
                    edges => self.edges = edges?,
                },
                // Golly's coordinates are unbounded. Huge ones may lose precision, since they are discarded anyway.
                "pos" => match values::<f64>(text)?[..] {
                    [x, y] => self.position = Some(I64Vec3::new(x as i64, y as i64, 0)),
                    [x, y, z] if self.is_3d => {
                        self.position = Some(I64Vec3::new(x as i64, y as i64, z as i64));
                    }
                    _ => return Err(Problem::unreadable(text)),
                },
                "margin" => match values(text)?[..] {
                    [x, y] if [x, y].iter().all(within(FURTHEST)) => {
                        self.margin.0 = IVec3::new(x, y, 0)
                    }
                    _ => return Err(Problem::unreadable(text)),
                },
                "cells" => self.margin.1 += text,
                "size" => match self.world_size_of(text) {
                    None if self.overrides.has_size => self.world_size = Some(UVec3::ONE),
                    size => self.world_size = Some(size.ok_or_else(|| Problem::unreadable(text))?),
                },
                _ => {}
            }
        }
        Ok(())
    }

    fn world_size_of(&self, text: &str) -> Option<UVec3> {
        let sides: Vec<u32> = values(text).ok()?;
        match sides[..] {
            _ if sides.iter().any(|side| !(1..=FURTHEST).contains(side)) => None,
            [side] if self.is_3d => Some(UVec3::splat(side)),
            [x, y, z] if self.is_3d => Some(UVec3::new(x, y, z)),
            [x, y] if !self.is_3d => Some(UVec3::new(x, y, 1)),
            _ => None,
        }
    }

    /// Reads a generation count. Golly's counts are unbounded, and may contain commas.
    pub fn read_generation(&mut self, text: &str) -> Result<(), Problem> {
        let digits = text.replace(',', "");
        match value(&digits) {
            Ok(generation) if generation < u64::MAX => self.generation = generation,
            _ if value::<f64>(&digits)? >= u64::MAX as f64 => {
                self.notices.push(message!("generation-too-large"))
            }
            _ => return Err(Problem::unreadable(text)),
        }
        Ok(())
    }

    /// The rule that overrides the file's, if there is one and it parses.
    fn chosen(&self) -> Option<ParsedRule> {
        Rule::read(self.overrides.rule?, self.dimensions()).ok()
    }

    pub fn rule(&self) -> Option<Rule> {
        self.reading.as_ref().map(|reading| reading.rule)
    }

    /// Reads a rule and its optional topology suffix.
    pub fn read_rule(&mut self, text: &str) -> Result<(), Problem> {
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        let reading = match Rule::read_in_file(name, self.dimensions()) {
            Ok(it) if self.is_3d && !it.rule.is_3d() => Err(Problem::RuleIs2d(it.rule.to_string())),
            reading => reading.map_err(Problem::from),
        };
        match reading {
            Err(_) if self.overrides.rule.is_some() => {}
            reading => self.take_rule(reading?),
        }
        if !suffix.trim().is_empty()
            && let Some((size, edges)) = topology::read(suffix, self.overrides)?
        {
            (self.world_size, self.edges) = (Some(size), edges);
        }
        Ok(())
    }

    fn take_rule(&mut self, mut reading: ParsedRule) {
        let rule = reading.rule;
        if let Some(earlier) = self.rule().filter(|&earlier| earlier != rule) {
            reading.notice = Some(message!("two-rules", earlier, rule));
        }
        self.is_3d = rule.is_3d();
        self.reading = Some(reading);
    }

    /// Whether the cells will have two states and live on the unbounded plane, whatever overrides the file.
    pub fn is_two_state_plane(&self) -> bool {
        let Overrides { has_size, has_edges, .. } = self.overrides;
        self.world_size.is_none()
            && !has_size
            && !has_edges
            && self.states().count.is_none_or(|it| it == 2)
    }

    pub fn dimensions(&self) -> Dimensions {
        if self.is_3d { Dimensions::Three } else { Dimensions::Two }
    }

    pub fn states(&self) -> States {
        let chosen = self.chosen();
        let readings = || self.reading.iter().chain(&chosen);
        let default_limit = if self.is_3d { 2 } else { Rule::MAX_STATES };
        let count = readings().map(|reading| reading.rule.states()).max();
        let is_unmarked = chosen.as_ref().is_some_and(|chosen| !chosen.has_marks);
        States {
            count,
            // If the rule is overridden, the caller checks the states against the new rule.
            limit: if self.overrides.rule.is_some() {
                Rule::MAX_STATES
            } else {
                count.unwrap_or(default_limit)
            },
            marks: readings().find(|it| it.has_marks).map(|it| (it.rule, is_unmarked)),
        }
    }

    /// Like [`Self::finish`], for a format that is only 2D.
    pub fn finish_2d(mut self, cells: Pattern) -> Result<PatternFile, Problem> {
        match self.reading.take_if(|reading| reading.rule.is_3d()) {
            Some(it) if self.overrides.rule.is_none() => {
                Err(Problem::RuleIs3d(it.rule.to_string()))
            }
            _ => Self { is_3d: false, ..self }.finish(cells),
        }
    }

    /// Builds the file, with its cells moved to their position, or centred if the header gives none.
    pub fn finish(mut self, cells: Pattern) -> Result<PatternFile, Problem> {
        // The rule may have come before the line that says that the file is 3D.
        match self.reading.take_if(|reading| self.is_3d && !reading.rule.is_3d()) {
            Some(it) if self.overrides.rule.is_none() => {
                return Err(Problem::RuleIs2d(it.rule.to_string()));
            }
            _ => {}
        }
        let pattern = match cells.bounds() {
            Some(bounds) => cells.into_moved(self.origin(bounds)?),
            None => cells,
        };
        self.add_notices(pattern.is_empty());
        let golly_default =
            || Rule::parse("3D5..7/6", Dimensions::Three).expect("a valid spelling");
        Ok(PatternFile {
            pattern,
            rule: self.rule().or(self.is_3d.then(golly_default)),
            world: self.world_size.map(|size| (size, self.edges)),
            generation: self.generation,
            comments: self.comments.into(),
            notices: self.notices,
        })
    }

    fn add_notices(&mut self, is_empty: bool) {
        let is_own_rule = self.overrides.rule.is_none();
        let rule = self.reading.as_ref().filter(|it| is_own_rule || it.has_marks);
        self.notices.extend(rule.and_then(|reading| reading.notice.clone()));
        self.notices.extend(self.unread.rule_notice(self.rule()).filter(|_| is_own_rule));
        self.notices.extend(self.unread.cell_notices(self.has_signature || self.size.is_some()));
        if self.comments.contains(char::REPLACEMENT_CHARACTER) {
            self.notices.push(message!("comments-not-utf8"));
        }
        // An empty world is saved with a size of 0.
        let is_meant = self.size == Some(UVec3::ZERO) && self.unread.first.is_none();
        if is_empty && !is_meant {
            self.notices.push(match &self.unread.first {
                Some(quote) => message!("no-live-cells-unread", quote),
                None => message!("no-live-cells"),
            });
        }
    }

    /// Returns the offset that places cells with these `bounds` in the world.
    fn origin(&mut self, bounds: Region) -> Result<IVec3, Problem> {
        let most = max_span(self.dimensions());
        if bounds.size.max_element() > most {
            return Err(Problem::TooWide(most));
        }
        let is_near = |at: &I64Vec3| {
            let corners = [bounds.min, bounds.end() - 1].map(|it| at.saturating_add(it.into()));
            let furthest = i64::from(Region::overshot_plane().end().x);
            let plane = -furthest..furthest;
            corners.iter().flat_map(I64Vec3::to_array).all(|it| plane.contains(&it))
        };
        if self.position.take_if(|at| !is_near(at)).is_some() {
            self.notices.push(message!("position-too-far"));
        }
        Ok(match (self.position.map(|at| at.as_ivec3()), self.world_size) {
            (Some(position), Some(world)) if self.is_3d => Region::centred(world).min + position,
            (Some(position), _) => position,
            (None, world) => {
                // A claimed size may include a margin of dead cells, which Golly centres too.
                let most = world.unwrap_or(UVec3::splat(most));
                let claimed = self.size.unwrap_or_default();
                let claimed = UVec3::select(claimed.cmple(most), claimed, UVec3::ZERO);
                let whole = bounds.union(Region { min: IVec3::ZERO, size: claimed });
                Region::centred(whole.size).min - whole.min
            }
        })
    }
}
