//! What the window costs. The player draws to a texture, so no display is needed.

use std::time::Duration;

use futures_lite::future;
use glam::UVec2;
use strum::VariantArray;
use web_time::Instant;

use pollster::FutureExt;

use super::finding::Finding;
use super::finding::Target::{AtLeast, AtMost};
use super::race::Runner;
use super::{Bench, BenchResult, Length, Section};
use crate::cli::Failure;
use crate::gpu::{AdapterClass, Gpu};
use crate::pattern::SizeText;
use crate::pattern::format::NO_BUDGET;
use crate::platform;
use crate::player::{
    Command, LookCommand, Next, PlaybackCommand, Player, SlideCommand, WorldCommand,
};
use crate::rule::{Counts, Rule};
use crate::scene::{Colouring, Deck, Look, Scene, Speed, View};
use crate::view::Viewport;

pub const SECTION: Section = Section {
    title: "The window",
    usual: &[|bench| top_speed(bench, &[View::Flat]), preloading],
    more: &[
        |bench| top_speed(bench, &[View::Stack, View::Sphere, View::Torus]),
        auto_colouring,
        stalls,
    ],
};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const WINDOW: UVec2 = UVec2::new(1280, 800);

impl Bench {
    pub(super) fn screen(&self, gpu: &Gpu, size: UVec2) -> (wgpu::TextureView, Viewport) {
        let size = size / if self.length == Length::Quick { 8 } else { 1 };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        (gpu.texture("screen", size.extend(1), FORMAT, usage, |_| {}), Viewport::whole(size))
    }
}

/// A player, driven as the real window would drive it.
struct FakeWindow {
    gpu: Gpu,
    player: Player,
    target: wgpu::TextureView,
    /// The longest time for which one call to the player, other than drawing, kept the thread from input.
    longest_call: Duration,
}

impl FakeWindow {
    fn open(bench: &Bench, gpu: Gpu, scene: Scene) -> Self {
        let (target, viewport) = bench.screen(&gpu, WINDOW);
        let player = Player::new(&gpu, scene, FORMAT, viewport, true);
        Self { gpu, player, target, longest_call: Duration::ZERO }
    }

    fn call<T>(&mut self, call: impl FnOnce(&mut Player) -> T) -> T {
        let (started, result) = (Instant::now(), call(&mut self.player));
        self.longest_call = self.longest_call.max(started.elapsed());
        result
    }

    /// Executes a command, and runs the event loop until the result has been drawn.
    fn run(&mut self, command: impl Into<Command>) -> Result<(), Failure> {
        self.call(|player| player.execute(command));
        while !self.turn(&mut Duration::default())?
            || self.player.is_working()
            || !self.player.viewing().is_ready()
            || !self.player.playback().is_observed()
        {}
        Ok(())
    }

    fn draw(&mut self, now: Instant) {
        self.player.animate(now);
        self.player.draw(&self.target, |_| {});
    }

    fn wait_for_gpu(&mut self) -> Result<(), Failure> {
        loop {
            let woken = platform::listen();
            self.call(Player::collect)?;
            if self.player.playback().schedule.is_idle() {
                return Ok(());
            }
            woken.block_on();
        }
    }

    /// Runs one turn of the event loop as if input were pending, and then waits as the player asks. Adds the time taken
    /// to `timed`, and returns whether a frame was due.
    ///
    /// On a software adapter, drawing is not timed, so it waits until other GPU work is done. Frames that show nothing
    /// new of the world are skipped there, as they would only make the benchmark longer.
    fn turn(&mut self, timed: &mut Duration) -> Result<bool, Failure> {
        let (started, woken) = (Instant::now(), platform::listen());
        let is_software = self.gpu.capacity.class == AdapterClass::Software;
        let next = self.call(|player| player.take_turn(started, true))?;
        match next {
            Next::Wait(Some(until)) => {
                future::or(woken, platform::sleep(until - Instant::now())).block_on()
            }
            Next::Wait(None) => woken.block_on(),
            Next::Draw if is_software => self.wait_for_gpu()?,
            Next::Draw => self.draw(started),
        }
        *timed += started.elapsed();
        if next == Next::Draw {
            if is_software && self.player.playback().is_observed() {
                self.draw(started);
                self.wait_for_gpu()?;
            }
            self.player.note_frame([started, Instant::now()]);
        }
        Ok(next == Next::Draw)
    }
}

/// Timings of the window between two observations of the world, interleaved with headless stepping to compare with.
#[derive(Default)]
struct WindowRun {
    time: Duration,
    /// The longest time between two frames, which is how long input waits to be read.
    longest_wait: Duration,
    /// The cell updates and seconds of the headless stepping.
    headless: [f64; 2],
}

impl WindowRun {
    fn run(
        headless: &mut Runner,
        window: &mut FakeWindow,
        least: Duration,
    ) -> Result<Self, Failure> {
        let (mut run, mut last_frame) = (Self::default(), Duration::ZERO);
        let first = window.player.destination();
        loop {
            if !window.turn(&mut run.time)? {
                continue;
            }
            run.longest_wait = run.longest_wait.max(run.time - last_frame);
            // A run ends with an observation if it can. But a frame may seldom come before the next step has begun.
            let is_observed = window.player.playback().is_observed();
            let is_over = run.time > least * if is_observed { 1 } else { 2 }
                && window.player.destination() > first;
            if is_over || run.time.as_secs_f64() > 2.0 * run.headless[1] {
                // Work that is still queued counts towards the window's time.
                let started = Instant::now();
                window.wait_for_gpu()?;
                run.time += started.elapsed();
                let [updates, seconds] = headless.turn(least / 10)?;
                run.headless = [run.headless[0] + updates, run.headless[1] + seconds];
            }
            last_frame = run.time;
            if is_over {
                return Ok(run);
            }
        }
    }
}

fn top_speed(bench: &mut Bench, views: &[View]) -> BenchResult {
    let setup = bench.restless_soup(8192);
    let mut headless = bench.dense_runner(&setup)?;
    let scene = Scene::of(setup.clone(), Look { speed: Speed::Max, ..Look::default() });
    let mut window = FakeWindow::open(bench, bench.gpu.clone(), scene);
    window.run(LookCommand::SetView(View::Flat))?;
    let (mut findings, mut longest) = (Vec::new(), Duration::ZERO);
    for &view in views {
        if view.is_voxels() && bench.gpu.check_3d_textures().is_err() {
            continue;
        }
        // The first generations are stepped in shallow passes, for the graph.
        window.run(PlaybackCommand::Seek(window.player.destination().max(48)))?;
        window.run(LookCommand::SetView(view))?;
        window.player.execute(PlaybackCommand::TogglePlay);
        // Warm up: in the first run the player learns its pace, and draws the world more often than it will later.
        WindowRun::run(&mut headless, &mut window, 8 * bench.length.time())?;
        let (first, time) = (window.player.destination(), 2 * bench.length.time());
        let run = WindowRun::run(&mut headless, &mut window, time)?;
        let updates = setup.bounds().volume() as f64 * (window.player.destination() - first) as f64;
        let work = format!("{} flat out, {view} view", SizeText(setup.size));
        let finding = Finding::rate(work, updates / run.time.as_secs_f64());
        findings.push(finding.against("headless", run.headless[0] / run.headless[1], AtLeast(0.7)));
        longest = longest.max(run.longest_wait);
        window.player.execute(PlaybackCommand::TogglePlay);
    }
    let wait = Finding::time("The longest that input waited then".into(), longest.as_secs_f64());
    findings.push(wait.against("50 ms", 0.05, AtMost(1.0)));
    Ok(findings)
}

/// Times the automatic colouring against plain cells. Two windows take turns on a soup that is active everywhere.
fn auto_colouring(bench: &mut Bench) -> BenchResult {
    let (setup, time) = (bench.restless_soup(4096), 2 * bench.length.time());
    let mut headless = bench.dense_runner(&setup)?;
    let mut sides = [Colouring::Auto, Colouring::Cells].map(|colouring| {
        let look = Look { speed: Speed::Max, colouring, ..Look::default() };
        (FakeWindow::open(bench, bench.gpu.clone(), Scene::of(setup.clone(), look)), 0, 0.0)
    });
    for round in 0..3 {
        for (window, generations, seconds) in &mut sides {
            if round == 0 {
                window.run(LookCommand::SetView(View::Flat))?;
                window.run(PlaybackCommand::Seek(48))?;
                window.player.execute(PlaybackCommand::TogglePlay);
                WindowRun::run(&mut headless, window, 2 * time)?;
            } else {
                let first = window.player.destination();
                *seconds += WindowRun::run(&mut headless, window, time)?.time.as_secs_f64();
                *generations += window.player.destination() - first;
            }
        }
    }
    let [auto, cells] = sides.map(|it| setup.bounds().volume() as f64 * it.1 as f64 / it.2);
    let work = format!("{} flat out, showing what burns", SizeText(setup.size));
    Ok(vec![Finding::rate(work, auto).against("plain cells", cells, AtLeast(0.8))])
}

/// Finds the longest stall among commands that each need new shaders compiled or a new world created.
fn stalls(bench: &mut Bench) -> BenchResult {
    const DECK: &str =
        "version = 1\n[[slide]]\npattern = 'acorn'\n[[slide]]\nrule = 'B36/S125'\nsize = 256";
    let scene = Scene::of(bench.life(2048), Look::default());
    let mut window = FakeWindow::open(bench, bench.gpu.reopen().block_on()?, scene);
    window
        .run(WorldCommand::SetRule(Rule::life_like(Counts(0b1100_1000), Counts(0b1_1010_1100))))?;
    window.run(PlaybackCommand::Step)?;
    for view in
        View::VARIANTS.iter().filter(|it| !it.is_voxels() || bench.gpu.check_3d_textures().is_ok())
    {
        window.run(LookCommand::SetView(*view))?;
    }
    let deck = Deck::read_within(DECK.into(), NO_BUDGET).expect("a valid deck");
    window.run(SlideCommand::OpenDeck(deck.into(), 0))?;
    window.run(SlideCommand::NextSlide)?;
    let work = "The longest stall at a new rule, view or slide".into();
    let finding = Finding::time(work, window.longest_call.as_secs_f64());
    Ok(vec![finding.against("50 ms", 0.05, AtMost(1.0))])
}

/// Counts the frames of a slide while the next one is made ahead, and again with no next slide.
fn preloading(bench: &mut Bench) -> BenchResult {
    const PLAYING: &str = "version = 3\n[[slide]]\nsize = 256\nrule = 'B34/S34'\nspeed = 1000\n";
    let side = bench.length.square(4096).x;
    let next = format!("[[slide]]\nsize = {side}\nrule = 'B34/S34'\ngenerations = 1000000000000");
    let mut frame_times = Vec::new();
    for text in [PLAYING.to_string() + &next, PLAYING.into()] {
        let mut window =
            FakeWindow::open(bench, bench.gpu.clone(), Scene::of(bench.life(256), Look::default()));
        let deck = Deck::read_within(text, NO_BUDGET).expect("a valid deck");
        window.player.execute(SlideCommand::OpenDeck(deck.into(), 0));
        // `run` would wait until the picture has caught up with the world, which a playing world seldom allows.
        while window.player.slides.is_waiting() {
            window.turn(&mut Duration::default())?;
        }
        let mut mean_time = |time| {
            let (started, mut frames) = (Instant::now(), 0);
            while frames == 0 || started.elapsed() < time {
                frames += u32::from(window.turn(&mut Duration::default())?);
            }
            Ok::<_, Failure>(started.elapsed().as_secs_f64() / f64::from(frames))
        };
        // Warm up: the next slide's shaders are compiled first.
        mean_time(3 * bench.length.time())?;
        frame_times.push(mean_time(4 * bench.length.time())?);
    }
    let finding =
        Finding::time("A slide's frame while the next is made ahead".into(), frame_times[0]);
    Ok(vec![finding.against("alone", frame_times[1], AtMost(1.2))])
}
