//! What drawing costs.

use std::time::Duration;

use glam::UVec2;
use pollster::FutureExt;
use strum::VariantArray;
use web_time::Instant;

use super::drawing::{FORMAT, WINDOW};
use super::finding::Finding;
use super::finding::Target::AtMost;
use super::{Bench, BenchResult, Length, Section, bays_4555};
use crate::cli::Failure;
use crate::export::Offscreen;
use crate::gpu::Pacer;
use crate::pattern::SizeText;
use crate::scene::{Look, Setup, Soup, SoupArea, Start, View};
use crate::timeline::Timeline;
use crate::view::{RenderQuality, Viewer};

pub const SECTION: Section =
    Section { title: "Drawing", usual: &[frames], more: &[redrawing, cubes] };

/// Times a frame of each view by the GPU's clock: reading a new generation into the caches, and drawing it at 1080p.
/// Cubes get one sample for each pixel.
fn frames(bench: &mut Bench) -> BenchResult {
    let gpu = &bench.gpu;
    let (target, viewport) = bench.screen(gpu, UVec2::new(1920, 1080));
    let quality = RenderQuality { samples: Some(1), ..RenderQuality::default() };
    let quota = 4 * Pacer::for_class(gpu.capacity.class).quota();
    let mut findings = Vec::new();
    for &view in
        View::VARIANTS.iter().filter(|it| !it.is_voxels() || gpu.check_3d_textures().is_ok())
    {
        let (setup, first) = match view {
            View::Life3d => (ball(bench, 128), 2),
            _ => (bench.life(1024), 200),
        };
        let (look, mut timeline) =
            (Look { view, ..Look::default() }, Timeline::new(gpu, setup).block_on()?);
        let mut viewer = Viewer::new(gpu, FORMAT, viewport, quality);
        viewer.open(&timeline, None, &look, false);
        let mut best = Duration::MAX;
        // The first frame compiles the shaders, and shows the cameras what to frame.
        for frame in 0..3 {
            timeline.reach(first + frame).block_on()?;
            let (mut time, mut is_done) = (Duration::ZERO, false);
            while !is_done {
                let mut work = gpu.work(quota);
                if viewer.refresh(&mut work, &timeline, &look)? {
                    viewer.draw(&mut work, &target, &look);
                    is_done = !viewer.is_unfinished(&look);
                }
                let submission = work.submit();
                submission.wait().block_on()?;
                time += submission.took().unwrap_or_default();
            }
            if frame == 0 {
                viewer.await_outline().block_on()?;
                viewer.follow(&look, None, true);
            } else {
                best = best.min(time);
            }
        }
        let work = format!("A frame of {}, {view} view", SizeText(viewport.size.extend(1)));
        findings.push(Finding::time(work, best.as_secs_f64()).against(
            "a refresh at 60 Hz",
            1.0 / 60.0,
            None,
        ));
    }
    Ok(findings)
}

/// Returns a 3D world with a ball of soup that spans three quarters of it.
fn ball(bench: &Bench, side: u32) -> Setup {
    let size = bench.length.cube(side);
    let start = Start::Soup(Soup { patch: SoupArea::Ball(size.x * 3 / 4), ..Soup::even(0.1, 1) });
    Setup { start, ..Setup::standard_soup(bays_4555(), size) }
}

fn redrawing(bench: &mut Bench) -> BenchResult {
    let gpu = &bench.gpu;
    let look = Look::default();
    let (target, viewport) = bench.screen(gpu, WINDOW);
    let mut stages = Vec::new();
    for side in [32_768, 1024] {
        let timeline = Timeline::new(gpu, bench.life(side)).block_on()?;
        let mut viewer = Viewer::new(gpu, FORMAT, viewport, RenderQuality::watched(gpu));
        viewer.open(&timeline, None, &look, false);
        stages.push((timeline, viewer, f64::INFINITY));
    }
    for _ in 0..8 {
        for (timeline, viewer, best) in &mut stages {
            let started = Instant::now();
            gpu.try_run_until_done(|work| {
                let is_fresh = viewer.refresh(work, timeline, &look)?;
                is_fresh.then(|| viewer.draw(work, &target, &look));
                Ok::<_, Failure>(is_fresh)
            })
            .block_on()?;
            *best = best.min(started.elapsed().as_secs_f64());
        }
    }
    let [large, small] = [0, 1].map(|index| SizeText(stages[index].0.setup().size).to_string());
    let finding = Finding::time(format!("Redrawing {large}, zoomed out"), stages[0].2);
    Ok(vec![finding.against(&small, stages[1].2, AtMost(2.0))])
}

/// Times a fully sampled picture of a ball of soup.
fn cubes(bench: &mut Bench) -> BenchResult {
    if bench.length != Length::Full {
        return Ok(Vec::new());
    }

    let look = Look { view: View::Life3d, ..Look::default() };
    let mut offscreen = Offscreen::new(&bench.gpu, UVec2::new(640, 360))?;
    let mut best = [f64::INFINITY; 2];
    for (side, best) in [512, 128].into_iter().zip(&mut best) {
        let timeline = Timeline::new(&bench.gpu, ball(bench, side)).block_on()?;
        for _ in 0..3 {
            offscreen.set_up(&timeline, &look).block_on()?;
            let started = Instant::now();
            offscreen.draw(&look).block_on()?;
            *best = best.min(started.elapsed().as_secs_f64());
        }
    }
    let finding = Finding::time("A finished 640×360 picture of 512³".into(), best[0]);
    Ok(vec![finding.against("128³", best[1], None)])
}
