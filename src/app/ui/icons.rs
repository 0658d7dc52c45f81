//! Round buttons with vector icons.

use egui::emath::TSTransform;
use egui::{Color32, FontId, Rect, Response, Role, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};

use super::Controls;
use super::theme::Theme;
use super::widgets::{issue, pressable};
use crate::app::icon::GLIDER;
use crate::player::{Command, EditCommand, LookCommand, UndoCommand};
use crate::scene::View;
use crate::words::{Message, message};

#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    Step,
    StepBack,
    Reset,
    Graph,
    Panel,
    Help,
    Move,
    Pen,
    Eraser,
    Select,
    Undo,
    Redo,
    Soup,
    Library,
    More,
    Close,
    Previous,
    Next,
    Down,
    Search,
    View(View),
}

pub fn icon_button(ui: &mut Ui, controls: &mut Controls, icon: Icon, command: impl Into<Command>) {
    let (player, theme, command) = (controls.player, controls.theme, command.into());
    let state = match &command {
        _ if matches!(icon, Icon::Play | Icon::Pause) => State::Lit,
        Command::Edit(EditCommand::SetTool(tool)) if tool == player.tool() => State::Lit,
        Command::Look(LookCommand::SetView(view)) if *view == player.look().view => State::Chosen,
        Command::Undo(UndoCommand::Undo) if !player.status().can_undo => State::Disabled,
        Command::Undo(UndoCommand::Redo) if !player.status().can_redo => State::Disabled,
        _ => State::Plain,
    };
    issue(round_button(ui, theme, icon, command.label(), state), controls, command);
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Plain,
    Lit,
    /// Tinted like a lit chip, which is dimmer than `Lit`.
    Chosen,
    /// Greyed out, because pressing the button would do nothing.
    Disabled,
}

pub fn close_button(ui: &mut Ui, theme: Theme) -> Response {
    round_button(ui, theme, Icon::Close, message!("close"), State::Plain)
}

pub fn round_button(
    ui: &mut Ui,
    theme: Theme,
    icon: Icon,
    name: Message,
    state: State,
) -> Response {
    let side = theme.target(if matches!(icon, Icon::Play | Icon::Pause) { 36.0 } else { 30.0 });
    let (rect, response) = pressable(ui, Vec2::splat(side));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, theme.translate(&name)));
    let is_pointed_at = response.hovered() || response.has_focus();
    let rest = if is_pointed_at { theme.hover } else { Color32::TRANSPARENT };
    let (fill, ink) = match state {
        State::Plain => (rest, theme.text),
        State::Lit => (theme.accent, theme.card),
        State::Chosen => (theme.well.lerp_to_gamma(theme.accent, 0.24), theme.text),
        State::Disabled => (rest, theme.hover.lerp_to_gamma(theme.faint, 0.3)),
    };
    ui.painter().circle_filled(rect.center(), side / 2.0, fill);
    paint_icon(ui, icon, rect.center(), if theme.is_touch { 1.25 } else { 1.0 }, ink);
    response
}

pub fn paint_icon(ui: &Ui, icon: Icon, centre: egui::Pos2, scaling: f32, ink: Color32) {
    for mut shape in icon_shapes(icon, ui.painter(), ink) {
        shape.transform(TSTransform { scaling, translation: centre.to_vec2() });
        ui.painter().add(shape);
    }
}

/// Returns the icon's shapes, centred on the origin.
fn icon_shapes(icon: Icon, painter: &egui::Painter, ink: Color32) -> Vec<Shape> {
    let centre = egui::Pos2::ZERO;
    let at = |x: f32, y: f32| centre + vec2(x, y);
    let pen = Stroke::new(1.5, ink);
    let triangle =
        |corners: [egui::Pos2; 3]| Shape::convex_polygon(corners.into(), ink, Stroke::NONE);
    let bar = |x: f32, half: Vec2| {
        Shape::rect_filled(Rect::from_center_size(at(x, 0.0), 2.0 * half), 1, ink)
    };
    let step = |way: f32| {
        vec![
            triangle([at(-5.0 * way, -5.5), at(3.0 * way, 0.0), at(-5.0 * way, 5.5)]),
            bar(4.5 * way, vec2(1.0, 5.5)),
        ]
    };
    let outline = |corners: &[[f32; 2]]| {
        Shape::closed_line(corners.iter().map(|&[x, y]| at(x, y)).collect(), pen)
    };
    let line =
        |points: &[[f32; 2]]| Shape::line(points.iter().map(|&[x, y]| at(x, y)).collect(), pen);
    let oval = |x: f32, y: f32| Shape::ellipse_stroke(centre, vec2(x, y), pen);
    let cell = |[x, y]: [f32; 2], side| {
        Shape::rect_filled(Rect::from_center_size(at(x, y), Vec2::splat(side)), 1, ink)
    };
    let quarters =
        |part: &dyn Fn(Vec2) -> Shape| [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(part).to_vec();
    let hook = |way: f32| {
        let bend =
            (0..=12).map(|step| Vec2::angled(-1.57 + step as f32 * 0.262) * 4.2 + vec2(2.0, 1.4));
        let path = [vec2(-4.0, -2.8)].into_iter().chain(bend).chain([vec2(-2.0, 5.6)]);
        let head = triangle([at(-7.5 * way, -2.8), at(-2.5 * way, -6.6), at(-2.5 * way, 1.0)]);
        vec![Shape::line(path.map(|it| at(it.x * way, it.y)).collect(), pen), head]
    };
    match icon {
        Icon::Move => {
            let shaft = |way| Shape::line_segment([centre, centre + 5.0 * way], pen);
            let head = |way: Vec2| {
                let (neck, across) = (centre + 5.0 * way, 2.8 * way.rot90());
                triangle([centre + 8.5 * way, neck + across, neck - across])
            };
            [quarters(&shaft), quarters(&head)].concat()
        }
        Icon::Pen => {
            vec![outline(&[[-6.0, 6.0], [-5.0, 2.0], [3.5, -6.5], [6.5, -3.5], [-2.0, 5.0]])]
        }
        Icon::Eraser => vec![
            outline(&[[-7.0, 2.0], [1.5, -6.5], [7.0, -1.0], [0.0, 6.0], [-3.0, 6.0]]),
            Shape::line_segment([at(-3.5, -1.5), at(2.0, 4.0)], pen),
        ],
        Icon::Select => quarters(&|way| {
            let side = way.rot90();
            let corner = [6.0 * way + 2.0 * side, 6.0 * (way + side), 2.0 * way + 6.0 * side];
            Shape::line(corner.map(|it| centre + it).into(), pen)
        }),
        Icon::Undo => hook(1.0),
        Icon::Redo => hook(-1.0),
        Icon::Play => vec![triangle([at(-4.5, -7.0), at(7.5, 0.0), at(-4.5, 7.0)])],
        Icon::Pause => vec![bar(-3.5, vec2(1.8, 6.5)), bar(3.5, vec2(1.8, 6.5))],
        Icon::Step => step(1.0),
        Icon::StepBack => step(-1.0),
        Icon::Reset => {
            let arc = (0..=20).map(|step| centre + 5.8 * Vec2::angled(-2.3 + step as f32 * 0.25));
            vec![
                Shape::line(arc.collect(), pen),
                triangle([at(-6.8, -7.0), at(-1.6, -1.8), at(-6.8, -1.8)]),
            ]
        }
        Icon::Graph => {
            let curve = [[-4.0, -5.0], [-2.0, 0.0], [0.5, -1.5], [3.0, 2.5], [7.0, 3.0]];

            vec![line(&[[-7.0, -6.5], [-7.0, 6.0], [7.5, 6.0]]), line(&curve)]
        }
        Icon::Panel => {
            let frame = Rect::from_center_size(centre, vec2(15.0, 12.0));
            let divider = Shape::line_segment([at(-2.5, -6.0), at(-2.5, 6.0)], pen);
            vec![Shape::rect_stroke(frame, 2, pen, egui::StrokeKind::Middle), divider]
        }
        Icon::Soup => {
            let pips = [[-3.2, -3.2], [0.0, 0.0], [3.2, 3.2], [3.2, -3.2], [-3.2, 3.2]];
            let die = Rect::from_center_size(centre, Vec2::splat(14.0));
            let mut shapes = pips.map(|[x, y]| Shape::circle_filled(at(x, y), 1.15, ink)).to_vec();
            shapes.push(Shape::rect_stroke(die, 3, pen, egui::StrokeKind::Middle));
            shapes
        }
        Icon::Library => {
            let page =
                |way: f32| outline(&[[0.0, -4.0], [8.0 * way, -6.0], [8.0 * way, 4.5], [0.0, 6.5]]);
            vec![page(1.0), page(-1.0)]
        }
        Icon::More => [-6.0, 0.0, 6.0].map(|x| Shape::circle_filled(at(x, 0.0), 1.7, ink)).into(),
        Icon::Close => vec![line(&[[-5.0, -5.0], [5.0, 5.0]]), line(&[[5.0, -5.0], [-5.0, 5.0]])],
        Icon::Previous => vec![line(&[[3.0, -6.0], [-3.0, 0.0], [3.0, 6.0]])],
        Icon::Next => vec![line(&[[-3.0, -6.0], [3.0, 0.0], [-3.0, 6.0]])],
        Icon::Down => vec![line(&[[-6.0, -3.0], [0.0, 3.0], [6.0, -3.0]])],
        Icon::Search => {
            vec![Shape::circle_stroke(at(-1.5, -1.5), 4.8, pen), line(&[[2.0, 2.0], [6.5, 6.5]])]
        }
        Icon::View(View::Flat) => {
            GLIDER.map(|(x, y, _)| cell([x, y].map(|it| 5.2 * (f32::from(it) - 1.0)), 4.2)).into()
        }
        Icon::View(View::Stack) => {
            let edge = |y: f32| line(&[[-8.0, y], [0.0, y + 4.0], [8.0, y]]);
            vec![
                outline(&[[0.0, -7.5], [8.0, -3.5], [0.0, 0.5], [-8.0, -3.5]]),
                edge(0.2),
                edge(3.9),
            ]
        }
        Icon::View(View::Sphere) => {
            vec![oval(7.2, 7.2), oval(3.0, 7.2), line(&[[-7.5, 0.0], [7.5, 0.0]])]
        }
        Icon::View(View::Life3d) => vec![
            outline(&[[0.0, -8.0], [7.0, -4.0], [7.0, 4.0], [0.0, 8.0], [-7.0, 4.0], [-7.0, -4.0]]),
            line(&[[-7.0, -4.0], [0.0, 0.0], [7.0, -4.0]]),
            line(&[[0.0, 0.0], [0.0, 8.0]]),
        ],
        Icon::View(View::Torus) => vec![oval(8.5, 6.0), oval(3.0, 1.2)],
        Icon::Help => {
            let glyph = painter.layout_no_wrap("?".into(), FontId::monospace(16.0), ink);
            vec![Shape::galley(centre - glyph.size() / 2.0, glyph, ink)]
        }
    }
}
