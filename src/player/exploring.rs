//! The explorer's commands: the census and the ways on from it, and what happens on settling.

use std::sync::Arc;

use indicatif::HumanCount;

use super::errand::Errand;
use super::job::Job;
use super::lookout::Sighting;
use super::{Command, Event, Notice, Player, WhenSettled};
use crate::analysis::census::{self, Census, Object};
use crate::analysis::{self, Fate, Halt, Settled};
use crate::pattern::{PatternFile, Region, format};
use crate::rule::Rule;
use crate::scene::{Colouring, View};
use crate::timeline::Timeline;

/// Generations from which an object is watched as it forms.
const RUN_UP: u64 = 30;
/// Of the name that is suggested for an object's file.
const LONGEST_NAME: usize = 60;

/// What is asked of the timeline, which may be away just then.
#[derive(Clone)]
enum Wish {
    Census,
    Origin(Sighting),
    ActivePlace,
}

#[derive(Default)]
pub struct Explorer {
    pub when_settled: WhenSettled,
    /// Of the 2D world, for as long as the past that led to it stands.
    pub census: Option<Arc<Census>>,
    /// The kind of object that was last flown to, and which of them.
    pub visited: Option<(usize, usize)>,
    pub(super) spotlight: Option<Sighting>,
    wish: Option<Wish>,
    /// The generation that is being counted.
    counted: u64,
    counting: Job<Census>,
    tracing: Job<(Sighting, u64)>,
    searching: Job<Vec<Region>>,
    last_active: Option<Region>,
}

impl Explorer {
    /// How far a census has got, if one is being taken.
    pub fn progress(&self) -> Option<f32> {
        self.counting.share_done()
    }

    /// How far the search for the visited object's beginning has got, if there is one.
    pub fn tracing_progress(&self) -> Option<f32> {
        let is_wished = matches!(self.wish, Some(Wish::Origin(_)));
        is_wished.then_some(0.0).or(self.tracing.share_done())
    }

    /// Whether the camera is about to be sent somewhere.
    pub(super) fn is_searching(&self) -> bool {
        self.tracing.is_running() || self.searching.is_running()
    }

    pub(super) fn has_job(&self) -> bool {
        self.counting.is_running() || self.is_searching()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.wish.is_some() || self.has_job()
    }

    pub(super) fn cancel_census(&mut self) {
        self.counting.cancel();
    }

    pub(super) fn cancel_tracing(&mut self) {
        self.wish.take_if(|wish| matches!(wish, Wish::Origin(_)));
        self.tracing.cancel();
    }

    fn example(&self, kind: usize, steps: usize) -> Option<(usize, Sighting)> {
        let census = self.census.as_ref()?;
        let objects = &census.kinds.get(kind)?.objects;
        let visited = self.visited.filter(|visited| visited.0 == kind);
        let index = visited.map_or(0, |(_, index)| (index + steps) % objects.len());
        Some((index, Sighting { object: objects[index].clone(), generation: census.generation }))
    }
}

/// The lines that name an object in a pattern file.
fn comments(object: &Object, rule: &Rule) -> Vec<String> {
    let name = object.name(rule).map(|name| format!("#N {name}"));
    name.into_iter().chain([format!("#C {}", object.code())]).collect()
}

impl Player {
    /// Answers whether the world suits a census. If not, it says so.
    fn has_objects_for(&mut self, what: &str) -> bool {
        let suits = census::suits(&self.status().rule);
        suits.map_err(|_| self.tell(format!("{what} needs a 2D rule with two states"))).is_ok()
    }

    pub(super) fn is_flat_for(&mut self, what: &str) -> bool {
        if self.status().rule.is_3d() {
            self.tell(format!("{what} needs a 2D world"));
        }
        !self.status().rule.is_3d()
    }

    pub(super) fn take_census(&mut self) {
        if self.has_objects_for("a census") {
            self.explorer.wish = Some(Wish::Census);
        }
    }

    pub(super) fn visit(&mut self, kind: usize) {
        if let Some((index, sighting)) = self.explorer.example(kind, 1) {
            self.explorer.cancel_tracing();
            self.explorer.visited = Some((kind, index));
            self.fly_to(sighting);
        }
    }

    pub(super) fn watch_form(&mut self, kind: usize) {
        if let Some((index, sighting)) = self.explorer.example(kind, 0) {
            self.clock = None;
            self.explorer.visited = Some((kind, index));
            self.explorer.wish = Some(Wish::Origin(sighting));
        }
    }

    /// One of a kind in the census, or else the object that is pointed at or out.
    pub(super) fn copy_object(&mut self, kind: Option<usize>) {
        let listed = kind.and_then(|kind| self.explorer.example(kind, 0)).map(|it| it.1);
        let chosen = listed.or(self.lookout.named.clone()).or(self.explorer.spotlight.clone());
        let Some(Sighting { object, .. }) = chosen.filter(|it| it.object.form.is_some()) else {
            return self.tell("point at an object first");
        };
        let (cells, rule) = (object.pattern(), self.status().rule);
        let mut lines = comments(&object, &rule);
        lines.push(format::snippet(cells.clone(), rule));
        self.editor.copied = Some(cells);
        self.events.push(Event::Copied(lines.join("\n")));
    }

    pub(super) fn save_object(&mut self, kind: usize) {
        let Some((_, Sighting { object, .. })) = self.explorer.example(kind, 0) else { return };
        let rule = self.status().rule;
        let file = PatternFile {
            pattern: object.pattern(),
            rule: Some(rule),
            comments: comments(&object, &rule),
            ..PatternFile::default()
        };
        let name = object.name(&rule).unwrap_or(object.code()).chars().take(LONGEST_NAME).collect();
        self.events.push(Event::Found(name, file.into()));
    }

    pub(super) fn seek_active_place(&mut self) {
        if self.is_flat_for("finding an active place") {
            self.explorer.wish = Some(Wish::ActivePlace);
        }
    }

    pub(super) fn toggle_following(&mut self) {
        if self.lookout.let_go() {
            self.explorer.spotlight = None;
        } else if self.has_objects_for("following a ship") {
            let pointer = self.lookout.resting.filter(|_| !self.look.view.is_voxels());
            let focus = self.viewer.cameras.sheet.focus().floor().as_ivec2().extend(0);
            self.lookout.seeking = pointer.and_then(|it| self.viewer.cell_at(it)).or(Some(focus));
        }
    }

    /// Starts what has been asked for, once the timeline is at hand.
    pub(super) fn grant_wishes(&mut self) {
        let is_wanted = self.look.colouring != Colouring::Cells;
        let is_idle = !self.is_working();
        let Some(timeline) = self.runs[0].as_mut().and_then(|run| run.timeline_mut()) else {
            return;
        };
        if !is_wanted {
            timeline.stop_tracking_changes();
        }
        if !is_idle || self.look.view == View::Life3d {
            return;
        }
        let (explorer, now) = (&mut self.explorer, timeline.now().generation);
        match explorer.wish.take().map(|wish| (wish, timeline.past())) {
            Some((Wish::Census, past)) if census::suits(&timeline.world().rule()).is_ok() => {
                explorer.counted = now;
                explorer.counting.start(move |monitor| Census::at(past, now, monitor));
            }
            Some((Wish::Origin(Sighting { object, generation }), past)) => {
                explorer.tracing.start(move |monitor| {
                    let earliest = past.first_generation;
                    let (generation, bounds) =
                        analysis::first_appearance(past, (&object, generation), monitor)?;
                    Ok((Sighting { object: Object { bounds, ..object }, generation }, earliest))
                });
            }
            Some((Wish::ActivePlace, past)) => {
                explorer
                    .searching
                    .start(move |monitor| analysis::active_places(past, now, monitor));
            }
            _ => {}
        }
        if is_wanted && timeline.changes().is_none() {
            self.send(Errand::TrackChanges);
        }
    }

    /// Drops what was learnt of a past that has been changed from that generation on.
    pub(super) fn forget_from(&mut self, generation: u64) {
        let explorer = &mut self.explorer;
        if explorer.counted >= generation {
            explorer.counting.cancel();
        }
        if explorer.census.take_if(|census| census.generation >= generation).is_some() {
            explorer.tracing.cancel();
            explorer.visited = None;
        }
        if explorer.spotlight.take_if(|seen| seen.generation >= generation).is_some() {
            self.lookout.let_go();
        }
    }

    /// Takes in the jobs that have ended.
    pub(super) fn hear_explorer(&mut self) -> Result<(), Halt> {
        if let Some(census) = self.explorer.counting.take() {
            self.explorer.census = Some(census?.into());
            self.explorer.visited = None;
            self.has_news = true;
        }
        if self.status().rule.is_3d() {
            self.explorer.wish = None;
            self.explorer.tracing.cancel();
            self.explorer.searching.cancel();
        }
        if let Some(origin) = self.explorer.tracing.take() {
            let (sighting, earliest) = origin?;
            self.go_to_origin(sighting, earliest);
        }
        if let Some(places) = self.explorer.searching.take() {
            self.go_to_next(&places?);
        }
        Ok(())
    }

    fn go_to_origin(&mut self, sighting: Sighting, earliest: u64) {
        let Sighting { object, generation } = &sighting;
        let name = object.name(&self.status().rule).unwrap_or("object");
        self.tell(if *generation == earliest {
            Notice::from(format!("the {name} was there from the start"))
        } else {
            let text = format!("the {name} is there by generation {}", HumanCount(*generation));
            Notice::from(text).offering("Play slowly", Command::PlaySlowly)
        });
        self.obey(Command::Seek(generation.saturating_sub(RUN_UP)));
        let bounds = object.reach_after(0.0, None);
        self.fly_over(bounds);
        // The spotlight stays where a ship is launched.
        self.explorer.spotlight =
            Some(Sighting { object: Object { bounds, form: None }, ..sighting });
    }

    fn go_to_next(&mut self, places: &[Region]) {
        let last = self.explorer.last_active;
        // What burns also moves, and is not the next place for having moved down a little.
        let is_next = |place: &&Region| {
            let order = |it: &Region| (it.min.y, it.min.x);
            last.is_some_and(|last| {
                order(place) > order(&last) && place.intersection(last).is_none()
            })
        };
        self.explorer.last_active = places.iter().find(is_next).or(places.first()).copied();
        match self.explorer.last_active {
            Some(place) => self.fly_over(place),
            None => self.tell("nothing is active: all is as it was six generations ago"),
        }
        self.has_news = true;
    }

    pub(super) fn announce(&mut self, settled: Settled) {
        self.has_news = true;
        let Some(chapter) = self.run().timeline().map(Timeline::chapter) else { return };
        // What is drawn or cleared often repeats at once, which is no news.
        let was_always_so = settled.generation == chapter.first_generation;
        let is_slide =
            self.talk.is_presenting || self.talk.shown.is_some() && self.talk.slides() > 0;
        if is_slide || was_always_so && (chapter.is_edited || settled.kind == Fate::Extinct) {
            return;
        }
        let mut notice = Notice::from(format!("the world {settled}"));
        match self.explorer.when_settled {
            WhenSettled::Reseed if self.is_playing() && self.status().is_plain_soup => {
                self.obey(Command::NewSoup);
            }
            WhenSettled::Pause if self.is_playing() && self.status().is_soup => {
                self.obey(Command::Seek(settled.generation));
            }
            _ if !was_always_so => {
                notice = notice.offering("Go there", Command::Seek(settled.generation))
            }
            _ => {}
        }
        let is_kept =
            self.explorer.when_settled != WhenSettled::Reseed || !self.status().is_plain_soup;
        if is_kept
            && !was_always_so
            && settled.kind != Fate::Extinct
            && census::suits(&self.status().rule).is_ok()
        {
            notice = notice.offering("Take a census", Command::TakeCensus);
        }
        self.tell(notice);
    }
}
