//! The slider that scrubs through time, and the population graph above it.

use egui::{
    Align, Align2, Color32, Label, Layout, Rect, RichText, Sense, Ui, UiBuilder, Vec2, vec2,
};
use egui_plot::{GridInput, GridMark, Line, Plot, PlotBounds, VLine};

use super::Controls;
use super::keys::is_slider_focused;
use super::theme::Theme;
use super::widgets::{choice, paint_text, slider, small_caps};
use crate::player::{PlaybackCommand, Player};
use crate::words::{Count, Message, ToMessage, message};

const SLIDER_HEIGHT: f32 = 14.0;
const GRAPH_HEIGHT: f32 = 126.0;
const HEADING_HEIGHT: f32 = 24.0;
/// The slider's knob stops this far from each end, and the graph lines up with it.
const INSET: f32 = 6.0;

#[derive(Default)]
pub struct Scrubber {
    pub shows_graph: bool,
    is_logarithmic: bool,
}

/// Maps generations to positions along the slider and the graph.
#[derive(Clone, Copy)]
struct TimeAxis {
    first: u64,
    last: u64,
    is_logarithmic: bool,
}

impl TimeAxis {
    fn place(self, generation: u64) -> f64 {
        let age = generation.saturating_sub(self.first) as f64;
        if self.is_logarithmic { (age + 1.0).log10() } else { age }
    }

    fn generation(self, place: f64) -> u64 {
        let age = if self.is_logarithmic { 10f64.powf(place) - 1.0 } else { place };
        self.first.saturating_add(age.round() as u64).min(self.last)
    }

    fn end(self) -> f64 {
        self.place(self.last.max(self.first + 1))
    }

    fn marks(self) -> Vec<f64> {
        let ages: Vec<f64> = if self.is_logarithmic {
            (1..20).map(|power| 10f64.powi(power)).collect()
        } else {
            multiples((self.last - self.first) as f64 / 6.0).collect()
        };
        let places = ages.into_iter().map(|age| self.place(self.first.saturating_add(age as u64)));
        places.filter(|&place| place < self.end()).collect()
    }
}

/// Returns the first few multiples of a round number that is at least `least`.
fn multiples(least: f64) -> impl Iterator<Item = f64> {
    let unit = 10f64.powf(least.max(1.0).log10().floor());
    let step = [1.0, 2.0, 5.0].map(|by| by * unit).into_iter().find(|&it| it >= least);
    (1..8).map(move |count| f64::from(count) * step.unwrap_or(10.0 * unit))
}

impl Scrubber {
    pub fn height(&self, theme: Theme) -> f32 {
        let graph = theme.target(HEADING_HEIGHT) + GRAPH_HEIGHT;
        theme.target(SLIDER_HEIGHT) + if self.shows_graph { graph } else { 0.0 }
    }

    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, mut rect: Rect) {
        let (player, theme) = (controls.player, controls.theme);
        let (first, now) = (player.status().first_generation, player.destination());
        let last = player.statistics().furthest().max(now).max(first);
        let axis =
            TimeAxis { first, last, is_logarithmic: self.is_logarithmic && self.shows_graph };
        // Seek only when the pointer moves or is pressed. The slider's range grows with the world's age, so a still
        // pointer would otherwise keep landing on new generations.
        let has_pointer_moved = is_slider_focused(ui.ctx())
            || ui.input(|it| {
                it.pointer.delta() != Vec2::ZERO
                    || it.pointer.any_pressed()
                    || theme.is_touch && it.pointer.any_click()
            });
        let seek = |goal: Option<u64>| {
            goal.filter(|&it| has_pointer_moved && it != now).map(PlaybackCommand::Seek)
        };
        if self.shows_graph {
            let below_heading = rect.top() + theme.target(HEADING_HEIGHT);
            let (heading, graph) = rect
                .with_max_y(below_heading + GRAPH_HEIGHT)
                .shrink2(vec2(INSET, 0.0))
                .split_top_bottom_at_y(below_heading);
            self.heading(&mut ui.new_child(UiBuilder::new().max_rect(heading)), controls);
            let clicked =
                graph_of(&mut ui.new_child(UiBuilder::new().max_rect(graph)), controls, axis);
            controls.commands.extend(seek(clicked));
            rect.min.y = below_heading + GRAPH_HEIGHT;
        }
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
        let name = message!("generation");
        let moved = slider(ui, theme, rect.size(), name, axis.place(now), 0.0..=axis.end());
        controls.commands.extend(seek(moved.map(|place| axis.generation(place))));
    }

    fn heading(&mut self, ui: &mut Ui, controls: &Controls) {
        let theme = controls.theme;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let scales = [(true, message!("log-time")), (false, message!("linear-time"))];
            choice(ui, theme, vec2(58.0, theme.target(20.0)), &mut self.is_logarithmic, &scales);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.label(small_caps(message!("population"), theme));
                ui.add_space(10.0);
                let fate = RichText::new(theme.sentence(settling_status(controls.player)))
                    .small()
                    .color(theme.faint);
                ui.add(Label::new(fate).truncate());
            });
        });
    }
}

pub fn settling_status(player: &Player) -> Message {
    player.statistics().settled.map_or(message!("not-settled"), |it| it.message())
}

/// Draws the population graph. Returns the generation that is being clicked or dragged over.
fn graph_of(ui: &mut Ui, controls: &Controls, axis: TimeAxis) -> Option<u64> {
    let (player, theme) = (controls.player, controls.theme);
    let points = player.statistics().graph.points();
    // On a linear axis, scale without a soup's first generations: they have no width, but would flatten the rest.
    let is_wide =
        |point: &&(u64, u64)| axis.is_logarithmic || axis.place(point.0) >= axis.end() / 200.0;
    let highest = points.iter().filter(is_wide).chain(points.last()).map(|point| point.1).max();
    let is_flat =
        highest.zip(points.last()).is_some_and(|(highest, last)| 10 * highest < 11 * last.1);
    let highest = if is_flat { points.iter().map(|point| point.1).max() } else { highest };
    let top = 1.12 * highest.unwrap_or(0).max(4) as f64;
    let levels: Vec<f64> = multiples(top / 4.0).filter(|&level| level < 0.93 * top).collect();
    let marks = |places: Vec<f64>, step_size: f64| {
        move |_: GridInput| places.iter().map(|&value| GridMark { value, step_size }).collect()
    };
    let population_at = |generation: u64| {
        points.get(points.partition_point(|point| point.0 <= generation).saturating_sub(1)).copied()
    };

    let plot = Plot::new("population")
        .width(ui.available_width())
        .height(ui.available_height())
        .show_axes(false)
        .show_background(false)
        .show_x(false)
        .show_y(false)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .sense(if theme.is_touch { Sense::CLICK } else { Sense::CLICK | Sense::DRAG })
        .grid_color(theme.hover)
        .x_grid_spacer(marks(axis.marks(), axis.end()))
        .y_grid_spacer(marks(levels.clone(), 4.0 * top));
    let shown = plot.show(ui, |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max([0.0, 0.0], [axis.end(), top]));
        let mut curve: Vec<_> =
            points.iter().map(|&(at, count)| [axis.place(at), count as f64]).collect();
        // A line through points that crowd into one pixel is drawn ragged.
        curve.dedup_by(|next, kept| next[0] - kept[0] < axis.end() / 400.0 && next[0] < axis.end());
        plot.line(Line::new("", curve).color(theme.accent).width(1.8).fill(0.0).fill_alpha(0.13));
        let mut upright = |generation, colour: Color32| {
            plot.vline(VLine::new("", axis.place(generation)).color(colour).width(1.0));
        };
        if let Some(settled) = player.statistics().settled {
            upright(settled.generation, theme.warning);
        }
        upright(player.destination(), theme.faint);
    });

    let label = |place: [f64; 2], align, number: u64| {
        let at = shown.transform.position_from_point(&place.into());
        let nudge = vec2(if place[1] == 0.0 { 4.0 } else { -5.0 }, -2.0);
        paint_text(ui, at + nudge, align, &theme.translate(Count(number)), 10.5, theme.faint);
    };
    levels.iter().for_each(|&it| label([axis.end(), it], Align2::RIGHT_BOTTOM, it as u64));
    let inner = axis.marks().into_iter().filter(|&place| place < 0.9 * axis.end());
    inner.for_each(|place| label([place, 0.0], Align2::LEFT_BOTTOM, axis.generation(place)));

    let under = |at| axis.generation(shown.transform.value_from_position(at).x.max(0.0));
    let pressed = shown.response.interact_pointer_pos();
    let clicked = pressed.filter(|_| !theme.is_touch || shown.response.clicked()).map(under);
    if let Some((generation, count)) = shown.response.hover_pos().map(under).and_then(population_at)
    {
        let total = message!("cells", count = Count(count));
        let text =
            theme.translate(message!("count-at-generation", total, generation = Count(generation)));
        shown.response.on_hover_text_at_pointer(text);
    }
    clicked
}
