//! What a file says beside its cells: size, rule, position and comments.

use std::str::FromStr;

use glam::{I64Vec3, IVec3, UVec3};

use super::Problem;
use crate::pattern::{Edges, FURTHEST, Pattern, PatternFile, Region, State, max_side};
use crate::rule::{Dimensions, Rule};

/// A rule that shares its line with the cells is no longer than this.
const LONGEST_RULE: usize = 200;

#[derive(Default)]
pub struct Header {
    pub is_3d: bool,
    /// The pattern's size as claimed, which may be wrong.
    pub size: UVec3,
    /// Where the reader's origin belongs: from the world's corner in RLE3.
    pub position: Option<I64Vec3>,
    pub generation: u64,
    pub rule: Option<Rule>,
    /// The name of a rule such as LifeHistory, whose odd states are alive.
    pub history: Option<String>,
    world_size: Option<UVec3>,
    edges: Edges,
    /// The cells in the margin of an open board: where they begin, and their RLE.
    pub margin: (IVec3, String),
    pub comments: Vec<String>,
    pub notices: Vec<String>,
}

pub fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// What follows `key =`.
fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
    Some(strip_prefix(text, key)?.trim_start().strip_prefix('=')?.trim_start())
}

pub fn value<T: FromStr>(text: &str) -> Result<T, Problem> {
    text.trim().parse().map_err(|_| Problem::unreadable(text))
}

fn values<T: FromStr>(text: &str) -> Result<Vec<T>, Problem> {
    text.split(',').map(value).collect()
}

/// Where `x = 3, y = 3` begins in a line, which may have debris before it.
pub fn find_size(line: &str) -> Option<usize> {
    let is_size = |&at: &usize| {
        let rest = after_key(&line[at..], "x").map(|rest| rest.trim_start_matches(is_numeral));
        rest.is_some_and(|rest| at == 0 || after_key(rest, "y").is_some())
    };
    line.match_indices(['x', 'X']).map(|(at, _)| at).find(is_size)
}

/// Whether a line is the rest of a size line that was broken.
pub fn continues_size(line: &str) -> bool {
    ["y", "z", "rule"].into_iter().any(|key| after_key(line, key).is_some())
}

/// Whether a line is the first of a Life 1.05 or 1.06 file.
pub fn is_life(line: &str) -> bool {
    strip_prefix(line, "#Life").is_some_and(|rest| rest.trim_start().starts_with("1."))
}

/// A late comment, in a form that is still only a comment once it is saved above the cells.
pub fn inert(comment: &str) -> String {
    let mut header = Header::default();
    let is_plain = header.read_remark(comment).is_ok() && header.comments == [comment];
    if is_plain { comment.into() } else { format!("#C {comment}") }
}

fn is_numeral(c: char) -> bool {
    c.is_ascii_digit() || c == '-'
}

impl Header {
    /// Takes in a directive or a comment, and answers whether the line was one.
    pub fn read_remark(&mut self, line: &str) -> Result<bool, Problem> {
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
            self.comments.push(format!("#C{text}"));
        } else if !line.starts_with('#') {
            return Ok(false);
        } else if !is_life(line) && !line.eq_ignore_ascii_case("#N") {
            // Those two only say that it is Life.
            self.comments.push(line.into());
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
                "gen" => self.generation = value(text)?,
                "edges" => self.edges = value(text)?,
                // Golly's numbers have no limit. Far ones need not be exact, as they are not kept.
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
                "size" => {
                    let sides: Vec<u32> = values(text)?;
                    self.world_size = Some(
                        match sides[..] {
                            _ if sides.iter().any(|side| !(1..=FURTHEST).contains(side)) => None,
                            [side] if self.is_3d => Some(UVec3::splat(side)),
                            [x, y, z] if self.is_3d => Some(UVec3::new(x, y, z)),
                            [x, y] if !self.is_3d => Some(UVec3::new(x, y, 1)),
                            _ => None,
                        }
                        .ok_or_else(|| Problem::unreadable(text))?,
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Takes in `x = 3, y = 3, rule = B3/S23`, and gives back the cells that follow it on the same
    /// line when line breaks were lost.
    pub fn read_size_line<'a>(&mut self, mut line: &'a str) -> Result<&'a str, Problem> {
        for (axis, key) in ["x", "y", "z"].into_iter().enumerate() {
            if let Some(rest) = after_key(line, key) {
                let digits = rest.find(|c| !is_numeral(c)).unwrap_or(rest.len());
                self.size[axis] = rest[..digits].parse().unwrap_or(0);
                self.is_3d |= axis == 2;
                line = &rest[digits..];
            }
        }
        let Some(rest) = after_key(line, "rule") else {
            return Ok(line.trim_start_matches([',', ';', ' ']));
        };
        let end = match rest.find(['$', '!', '#']) {
            Some(at) if rest[at..].starts_with('#') => at,
            Some(at) => self.end_of_rule(&rest[..at])?,
            None => rest.len(),
        };
        self.read_rule(rest[..end].trim_end().trim_end_matches([',', ';']))?;
        Ok(&rest[end..])
    }

    /// Where the rule ends in `B3/S23 2bo` or `B3/S232bo`, which go up to the end of the first row.
    fn end_of_rule(&self, text: &str) -> Result<usize, Problem> {
        let rule = |at: usize| Rule::parse(text[..at].split(':').next()?, self.dimensions()).ok();
        let ends = || text.char_indices().map(|(at, _)| at).take(LONGEST_RULE).chain([text.len()]);
        let spaces = || ends().filter(|&at| text[at..].starts_with(char::is_whitespace));
        if let Some(at) = spaces().filter(|&at| rule(at).is_some()).last().or(spaces().next()) {
            return Ok(at);
        }
        let is_sound = |&at: &usize| {
            let is_canonical = rule(at).is_some_and(|rule| {
                let spellings = [rule.to_string(), rule.name().unwrap_or_default().into()];
                spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(&text[..at]))
            });
            is_canonical && row_width(&text[at..]).is_some_and(|width| width <= self.size.x.into())
        };
        let mut sound: Vec<usize> = ends().filter(is_sound).collect();
        if sound.len() > 1 {
            sound.retain(|&at| rule(at).is_some_and(|rule| rule.name().is_some()));
        }
        if let [at] = sound[..] { Ok(at) } else { Err(Problem::RuleIntoCells) }
    }

    fn read_rule(&mut self, text: &str) -> Result<(), Problem> {
        let (name, topology) = text.split_once(':').unwrap_or((text, ""));
        let (name, lower) = (name.trim(), name.trim().to_ascii_lowercase());
        let marked = lower.strip_suffix("history").or(lower.strip_suffix("super"));
        let base = marked.and_then(|base| Rule::parse(base, Dimensions::Two).ok());
        let base = base.filter(|rule| rule.states == 2 && !rule.is_3d());
        self.history = base.map(|_| name.into());
        let rule = base.map_or_else(|| Rule::parse(name, self.dimensions()), Ok)?;
        if self.is_3d && !rule.is_3d() {
            return Err(Problem::FlatRule(rule.to_string()));
        }
        self.is_3d = rule.is_3d();
        self.rule = Some(rule);
        if !topology.trim().is_empty() {
            let (size, edges) = read_topology(topology)?;
            self.world_size = Some(size);
            self.edges = edges;
        }
        Ok(())
    }

    pub fn dimensions(&self) -> Dimensions {
        if self.is_3d { Dimensions::Three } else { Dimensions::Two }
    }

    /// The state that a file means by this number.
    pub fn state(&self, number: u32) -> Result<State, Problem> {
        let state = if self.history.is_some() { number % 2 } else { number };
        let unsaid = if self.is_3d { 2 } else { Rule::MAX_STATES };
        let states = self.rule.map_or(unsaid, |rule| rule.states);
        if state < states.into() {
            Ok(state as State)
        } else {
            Err(Problem::State { state, states })
        }
    }

    /// The file of a format that only has two dimensions.
    pub fn finish_flat(self, cells: Pattern) -> Result<PatternFile, Problem> {
        match self.rule.filter(Rule::is_3d) {
            Some(rule) => Err(Problem::SolidRule(rule.to_string())),
            None => Self { is_3d: false, ..self }.finish(cells),
        }
    }

    /// The file, with its cells moved to their position, or centred if they have none.
    pub fn finish(mut self, cells: Pattern) -> Result<PatternFile, Problem> {
        let pattern = match cells.bounds() {
            Some(bounds) => cells.into_moved(self.origin(bounds)?),
            None => cells,
        };
        if let Some((name, rule)) = self.history.zip(self.rule) {
            let plain = rule.title();
            self.notices.push(format!("{name} was read as {plain}: its odd states are alive"));
        }
        let gollys = || Rule::parse("3D5..7/6", Dimensions::Three).expect("a valid spelling");
        Ok(PatternFile {
            pattern,
            rule: self.rule.or(self.is_3d.then(gollys)),
            world: self.world_size.map(|size| (size, self.edges)),
            generation: self.generation,
            comments: self.comments,
            notices: self.notices,
        })
    }

    /// Where the origin of cells with these bounds belongs.
    fn origin(&mut self, bounds: Region) -> Result<IVec3, Problem> {
        let most = max_side(self.dimensions());
        if bounds.size.max_element() > most {
            return Err(Problem::TooWide(most));
        }
        let is_near =
            |at: &I64Vec3| at.to_array().iter().all(|at| at.unsigned_abs() < FURTHEST.into());
        if self.position.take_if(|at| !is_near(at)).is_some() {
            self.notices.push("the pattern's position is too far out, so it was centred".into());
        }
        Ok(match (self.position.map(|at| at.as_ivec3()), self.world_size) {
            (Some(position), Some(world)) if self.is_3d => Region::centred(world).min + position,
            (Some(position), _) => position,
            (None, world) => {
                // A claimed size may include a margin of dead cells, which Golly centres too.
                let most = world.unwrap_or(UVec3::splat(most));
                let claimed = UVec3::select(self.size.cmple(most), self.size, UVec3::ZERO);
                let whole = bounds.union(Region { min: IVec3::ZERO, size: claimed });
                Region::centred(whole.size).min - whole.min
            }
        })
    }
}

/// How many cells a row of two-state RLE covers.
fn row_width(row: &str) -> Option<u64> {
    let run = |run: &str| match run.strip_suffix(['b', 'o']) {
        Some("") => Some(1),
        Some(count) => count.parse::<u32>().ok().map(u64::from),
        None => run.parse::<u32>().ok().map(|_| 0),
    };
    row.split_inclusive(['b', 'o']).map(run).sum()
}

/// Reads what follows the colon of `B3/S23:T640,480`.
pub fn read_topology(suffix: &str) -> Result<(UVec3, Edges), Problem> {
    let suffix = suffix.trim();
    let refuse = |kind| Problem::Topology { suffix: suffix.chars().take(40).collect(), kind };
    let edges = match suffix.chars().next().map(|c| c.to_ascii_uppercase()) {
        Some('T') if suffix.contains(['+', '-']) => return Err(refuse("a shifted torus")),
        Some('T') => Edges::Torus,
        Some('P') => Edges::Wall,
        Some('K') => return Err(refuse("a Klein bottle")),
        Some('C') => return Err(refuse("a cross-surface")),
        Some('S') => return Err(refuse("a sphere")),
        _ => return Err(refuse("unknown")),
    };
    match values(&suffix[1..])?[..] {
        [0] | [0, _] | [_, 0] => Err(refuse("an endless tube or strip")),
        [side] => Ok((UVec3::new(side, side, 1), edges)),
        [width, height] => Ok((UVec3::new(width, height, 1), edges)),
        _ => Err(Problem::unreadable(suffix)),
    }
}
