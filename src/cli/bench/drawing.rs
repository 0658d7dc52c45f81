//! What the window and its views cost. The player draws to a texture, so no display is needed.

use std::time::{Duration, Instant};

use glam::UVec2;

use super::finding::Finding;
use super::finding::Target::{AtLeast, AtMost};
use super::race::Runner;
use super::{Bench, Job, Length, bays};
use crate::app::POLL;
use crate::cli::Failure;
use crate::export::Studio;
use crate::gpu::Class;
use crate::pattern::SizeText;
use crate::player::{Command, Player};
use crate::scene::{Look, Patch, Scene, Setup, Soup, Speed, Start, View};
use crate::timeline::Timeline;
use crate::view::{Viewer, Viewport};
use crate::world::World;

pub const JOBS: [Job; 3] = [flat_out, redrawing, cubes];

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

impl Bench {
    fn screen(&self) -> (wgpu::TextureView, Viewport) {
        let size = UVec2::new(1280, 800) / if self.length == Length::Quick { 8 } else { 1 };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        (self.gpu.texture(size.extend(1), FORMAT, usage, |_| {}), Viewport::whole(size))
    }
}

/// An update and then a frame, waited for as the window does. It answers how long each took.
fn turn(player: &mut Player, target: &wgpu::TextureView) -> Result<[Duration; 2], Failure> {
    let wait = |player: &mut Player, started: Instant| {
        while !player.poll()? {
            std::thread::sleep(POLL);
        }
        Ok::<_, Failure>(started.elapsed())
    };
    let started = Instant::now();
    player.update(started)?;
    let (updating, started) = (wait(player, started)?, Instant::now());
    // A software adapter's frames are not timed, and most would only make the benchmark longer.
    if player.wants_frame() && (player.is_observed || player.gpu.capacity.class != Class::Software)
    {
        player.draw(started, target, |_| {});
    }
    Ok([updating, wait(player, started)?])
}

/// The window's turns from one observation of the world to another, with headless stepping between.
#[derive(Default)]
struct Stint {
    /// How long input waited in each turn. Frames count only on a real GPU.
    waits: Vec<Duration>,
    /// Cell updates and seconds.
    headless: [f64; 2],
}

impl Stint {
    fn seconds(&self) -> f64 {
        self.waits.iter().sum::<Duration>().as_secs_f64()
    }

    fn run(
        headless: &mut Runner,
        player: &mut Player,
        target: &wgpu::TextureView,
        least: Duration,
    ) -> Result<Self, Failure> {
        let mut stint = Self::default();
        let is_software = player.gpu.capacity.class == Class::Software;
        while !(player.is_observed && stint.seconds() > least.as_secs_f64()) {
            let [updating, drawing] = turn(player, target)?;
            stint.waits.push(if is_software { updating } else { updating + drawing });
            if stint.seconds() > 2.0 * stint.headless[1] {
                let [updates, seconds] = headless.turn(least / 10)?;
                stint.headless = [stint.headless[0] + updates, stint.headless[1] + seconds];
            }
        }
        Ok(stint)
    }
}

fn flat_out(bench: &mut Bench) -> Result<Vec<Finding>, Failure> {
    let (setup, (target, viewport)) = (bench.wildfire(8192), bench.screen());
    let mut headless = Runner::dense(World::create(&bench.gpu, &setup)?)?;
    let scene = Scene::of(setup.clone(), Look { speed: Speed::Max, ..Look::default() });
    let mut player = Player::new(&bench.gpu, scene, FORMAT, viewport, true);
    let (mut findings, mut longest) = (Vec::new(), Duration::ZERO);
    for view in [View::Flat, View::Stack, View::Sphere, View::Torus] {
        if view.is_voxels() && bench.gpu.check_volumes().is_err() {
            continue;
        }
        // The first generations are stepped in shallow passes, for the graph.
        for command in [Command::Seek(player.destination().max(48)), Command::SetView(view)] {
            player.obey(command);
            while player.next_update(Instant::now()).is_some() {
                turn(&mut player, &target)?;
            }
        }
        player.obey(Command::TogglePlay);
        // In the first it learns its pace, and shows the world more often than it will later.
        Stint::run(&mut headless, &mut player, &target, 8 * bench.length.time())?;
        let (first, time) = (player.destination(), 2 * bench.length.time());
        let stint = Stint::run(&mut headless, &mut player, &target, time)?;
        let updates = setup.bounds().volume() as f64 * (player.destination() - first) as f64;
        let work = format!("{} flat out, {view} view", SizeText(setup.size));
        let finding = Finding::rate(work, updates / stint.seconds());
        findings.push(finding.against(
            "headless",
            stint.headless[0] / stint.headless[1],
            AtLeast(0.7),
        ));
        longest = stint.waits.into_iter().fold(longest, Duration::max);
        player.obey(Command::TogglePlay);
    }
    findings.push(Finding::time("The longest that input waited".into(), longest.as_secs_f64()));
    Ok(findings)
}

fn redrawing(bench: &mut Bench) -> Result<Vec<Finding>, Failure> {
    let gpu = &bench.gpu;
    let look = Look::default();
    let (target, viewport) = bench.screen();
    let mut stages = Vec::new();
    for side in [32_768, 1024] {
        let timeline = Timeline::new(gpu, bench.life(side))?;
        let mut viewer = Viewer::new(gpu, FORMAT, viewport);
        viewer.open(&timeline, None, &look, false);
        stages.push((timeline, viewer, f64::INFINITY));
    }
    for _ in 0..8 {
        for (timeline, viewer, best) in &mut stages {
            let started = Instant::now();
            gpu.try_finish(|work| {
                let is_fresh = viewer.refresh(work, timeline, &look)?;
                is_fresh.then(|| viewer.draw(work, &target, &look));
                Ok::<_, Failure>(is_fresh)
            })?;
            *best = best.min(started.elapsed().as_secs_f64());
        }
    }
    let [large, small] = [0, 1].map(|index| SizeText(stages[index].0.setup().size).to_string());
    let finding = Finding::time(format!("Redrawing {large}, zoomed out"), stages[0].2);
    Ok(vec![finding.against(&small, stages[1].2, AtMost(2.0))])
}

/// A finished picture of a ball of soup that spans three quarters of its world.
fn cubes(bench: &mut Bench) -> Result<Vec<Finding>, Failure> {
    if bench.length != Length::Full {
        return Ok(Vec::new());
    }

    let look = Look { view: View::Life3d, ..Look::default() };
    let mut studio = Studio::new(&bench.gpu, UVec2::new(640, 360))?;
    let mut best = [f64::INFINITY; 2];
    for (side, best) in [512, 128].into_iter().zip(&mut best) {
        let start = Start::Soup(Soup { patch: Patch::Ball(side * 3 / 4), ..Soup::even(0.1, 1) });
        let setup = Setup { start, ..Setup::standard_soup(bays(), bench.length.cube(side)) };
        let timeline = Timeline::new(&bench.gpu, setup)?;
        for _ in 0..3 {
            studio.set_up(&timeline, &look)?;
            let started = Instant::now();
            studio.expose(&look, || false)?;
            *best = best.min(started.elapsed().as_secs_f64());
        }
    }
    let finding = Finding::time("A finished 640×360 picture of 512³".into(), best[0]);
    Ok(vec![finding.against("128³", best[1], None)])
}
