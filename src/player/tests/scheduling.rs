//! The window's turns on a simulated GPU, with a virtual clock.

use std::time::Duration;

use futures_lite::future;

use super::*;
use crate::analysis::SettlingRun;
use crate::gpu::simulation::{MACHINES, Machine};
use crate::timeline::Timeline;
use crate::view::Viewport;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// The time that the window takes to lay out and record a frame. `LATENESS` is how late its timer wakes it.
const LAYOUT: Duration = Duration::from_micros(1500);
const LATENESS: Duration = Duration::from_micros(100);

/// Returns the GPU's busy share at maximum speed, and the longest time from an input to the end of the frame that
/// answers it. If `refresh` is given, each frame waits for the display's next refresh, the first of which comes that
/// long after the world starts.
fn flat_out(machine: Machine, side: u32, refresh: Option<Duration>) -> (f64, Duration) {
    let (gpu, simulation) = machine.gpu();
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    let target = gpu.texture("screen", TestPlayer::SIZE.extend(1), format, usage, |_| {});
    let setup = Setup::standard_soup(Rule::LIFE, flat(side, side));
    let scene = Scene::of(setup, Look { speed: Speed::Max, ..Look::default() });
    let mut player = Player::new(&gpu, scene, format, Viewport::whole(TestPlayer::SIZE), false);
    // Tasks make the world and its shaders in real time, which must leave no mark on what follows.
    player.context.playback.pause();
    while player.is_working() || !player.viewing().is_ready() || !player.playback().is_observed() {
        player.collect().and_then(|()| player.update(gpu.now())).unwrap();
        crate::platform::sleep(Duration::from_millis(1)).block();
        simulation.sleep_until(simulation.idle_from() + FRAME);
    }
    simulation.sleep_until(simulation.idle_from() + FRAME);
    player.context.playback = Playback::new(&gpu, true);
    let first_refresh = refresh.map(|refresh| gpu.now() + refresh);
    // When each frame read the input, and when the GPU had drawn it.
    let mut frames = Vec::new();
    while frames.len() < 20 {
        let now = gpu.now();
        match player.take_turn(now, false).unwrap() {
            Next::Wait(until) => {
                // The end of a submission wakes the window too.
                let woken = until.into_iter().chain(simulation.next_end()).min();
                simulation.sleep_until(woken.unwrap_or(now).max(gpu.now()) + LATENESS);
            }
            Next::Draw => {
                let began = gpu.now();
                simulation.sleep_until(began + LAYOUT);
                player.animate(began);
                player.draw(&target, |_| {});
                frames.push([began, simulation.idle_from()]);
                if let Some(first) = first_refresh {
                    let refreshes = (gpu.now() - first).div_duration_f64(FRAME).ceil();
                    simulation.sleep_until(first + FRAME * refreshes as u32);
                }
                player.note_frame([began, gpu.now()]);
            }
        }
    }
    let steady = &frames[10..];
    let answers = steady.windows(2).map(|pair| pair[1][1] - pair[0][0]);
    (simulation.busy_share([steady[0][0], gpu.now()]), answers.max().unwrap())
}

#[test]
fn flat_out_the_gpu_is_busy_and_input_is_answered_within_two_frames() {
    for machine in MACHINES {
        for (side, refresh) in [(1024, Some(FRAME)), (4096, None), (16_384, Some(FRAME))] {
            let (busy, answer) = flat_out(machine, side, refresh);
            let case = format!("{}, {side}, {refresh:?}: {busy:.3} and {answer:?}", machine.name);
            assert!(busy >= 0.9 && answer <= 2 * FRAME, "{case}");
        }
    }
}

/// In these frames the detector doubles its stride, and so has every generation sampled.
#[test]
fn slices_that_are_slow_to_record_make_no_frame_miss_its_refresh() {
    let [.., fastest] = MACHINES;
    for refresh in [2, 4].map(Duration::from_millis) {
        let (_, answer) = flat_out(fastest, 1024, Some(refresh));
        assert!(answer <= 2 * FRAME, "{refresh:?}: {answer:?}");
    }
}

#[test]
fn a_run_until_settled_keeps_the_gpu_busy() {
    for (machine, side) in MACHINES.into_iter().flat_map(|it| [(it, 1024), (it, 4096)]) {
        let (gpu, simulation) = machine.gpu();
        let setup = Setup::standard_soup(Rule::LIFE, flat(side, side));
        let mut run = SettlingRun::of(Timeline::new(&gpu, setup).block().unwrap());
        let began = gpu.now();
        let enough = async {
            while gpu.now() < began + Duration::from_millis(150) {
                future::yield_now().await;
            }
            Ok(None)
        };
        future::or(run.run_to(u64::MAX / 2, &Default::default()), enough).block().unwrap();
        let busy = simulation.busy_share([began, gpu.now()]);
        assert!(busy >= 0.9, "{} is busy for {busy:.2} of the time on {side}", machine.name);
    }
}
