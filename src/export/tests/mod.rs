mod talks;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_lite::future;
use glam::UVec2;

use super::gif::Animation;
use super::*;
use crate::pattern::format::NO_BUDGET;
use crate::platform::Progress;
use crate::scene::{Deck, Scene};
use crate::testing::{Blocking, gpu};
use crate::timeline::Cache;
use crate::words::Language;

const SIZE: UVec2 = UVec2::new(96, 64);

fn scene(keys: &str) -> Arc<Scene> {
    let text = format!("version = 1\n[[slide]]\n{}", keys.replace("; ", "\n"));
    Deck::read(text).unwrap().pages.remove(0).scene
}

pub(super) fn slides(text: &str) -> Vec<Arc<Scene>> {
    let deck = Deck::read(format!("version = 2\n[[slide]]\n{}", text.replace("; ", "\n")));
    deck.unwrap().pages.into_iter().map(|page| page.scene).collect()
}

pub(super) fn export(footage: Footage, path: &Path, frames: Option<u64>) -> Export {
    let setting = ExportContext { language: Language::English, site: None, cache: Cache::Unused };
    Export {
        footage,
        path: path.into(),
        resolution: SIZE,
        fps: 10.0,
        frames,
        setting,
        notes: false,
        paper: None,
        finish: Default::default(),
        millimetres: None,
    }
}

/// Exports a PNG sequence, and returns each frame's pixels and embedded scene.
fn frames_of(footage: Footage, frames: Option<u64>) -> Vec<(Vec<u8>, Arc<Scene>)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clip.png");
    export(footage, &path, frames).write(&gpu(), &Progress::default(), |_| {}).block().unwrap();
    let paths = (1..).map(|number| sink::numbered(&path, number)).take_while(|it| it.exists());
    let frame = |path: PathBuf| match Document::open(&path, &Default::default(), NO_BUDGET) {
        Ok(Document::Picture(mut deck)) => {
            (image::open(&path).unwrap().into_bytes(), deck.pages.remove(0).scene)
        }
        _ => panic!("{} carries no scene", path.display()),
    };
    paths.map(frame).collect()
}

/// Returns the mean absolute difference per channel, from 0 to 255.
fn distance(a: &[u8], b: &[u8]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
fn frames_show_the_generations_that_the_speed_gives() {
    for (keys, expected) in [
        ("speed = 25", [7, 9, 12, 14, 17]),
        ("speed = 5", [7, 7, 8, 8, 9]),
        ("speed = 30; stop-after = 4", [7, 10, 11, 11, 11]),
    ] {
        let footage = Footage::Scene(scene(&format!("size = 16; generations = 7; {keys}")));
        let frames = frames_of(footage, Some(5));
        assert_eq!(Vec::from_iter(frames.iter().map(|it| it.1.generations)), expected);
    }
}

#[test]
fn a_frame_reopens_as_the_same_picture_in_every_view() {
    for keys in [
        "size = 24; trails = true; caption = '¿Qué?'; counters = true",
        "pattern = 'glider'; explain = true; show = [4, 4]",
        "size = 24; view = 'sphere'; orbit = true",
        "size = 24; view = 'torus'; orbit = true",
        "size = 24; view = 'stack'; layers = 8; orbit = true",
        "rule = 'Snowflake'; generations = 4; orbit = true",
    ] {
        let frames = frames_of(Footage::Scene(scene(keys)), Some(3));
        let again = frames_of(Footage::Slides(vec![frames[2].1.clone()]), Some(1));
        let [same, earlier] = [2, 0].map(|frame| distance(&frames[frame].0, &again[0].0));
        assert!(same < earlier / 3.0, "{keys}: {same} against {earlier}");
    }
}

#[test]
fn a_loop_lasts_a_period_and_leads_into_its_first_frame() {
    for (keys, period) in [
        ("pattern = 'pulsar'; trails = true", 3),
        ("pattern = 'lwss'; show = [12, 8]", 4),
        ("pattern = 'glider'; size = 6", 24),
        ("pattern = 'gosper-gun'", 30),
    ] {
        let frames = frames_of(Footage::Loop(scene(&format!("speed = 10; {keys}"))), None);
        assert_eq!(frames.len(), period, "{keys}");
        let next = frames_of(Footage::Scene(frames[period - 1].1.clone()), Some(2)).remove(1);
        let [seam, step] = [0, 1].map(|frame| distance(&frames[frame].0, &next.0));
        assert!(seam < step / 20.0, "{keys}: {seam} against {step}");
    }
}

#[test]
fn finding_a_period_does_not_count_as_frames_done() {
    let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
    let export =
        export(Footage::Loop(scene("pattern = 'lwss'")), &folder.path().join("a.gif"), None);
    let mut shares = Vec::new();
    export.write(&gpu(), &progress, |_| shares.push(progress.share())).block().unwrap();
    assert!(shares[0] == 0.0 && progress.share() > 0.0, "{shares:?}");
}

#[test]
fn a_move_ends_at_the_other_camera() {
    let [from, to] = ["show = [60, 40]", "show = [9, 6]; centre = [3, 1]"]
        .map(|keys| scene(&format!("size = 32; stop-after = 0; {keys}")));
    let frames = frames_of(Footage::Move(from.clone(), to.clone()), Some(4));
    let stills = frames_of(Footage::Slides(vec![from, frames[2].1.clone(), to]), Some(1));
    for (frame, (still, _)) in [0, 2, 3].into_iter().zip(stills) {
        assert!(distance(&frames[frame].0, &still) < 0.1 && distance(&frames[1].0, &still) > 1.0);
    }
}

#[test]
fn a_glide_that_a_clip_cuts_short_is_told() {
    let folder = tempfile::tempdir().unwrap();
    let told = |keys: &str| {
        let footage = Footage::Slides(vec![
            scene("size = 8; seconds = 0.2"),
            scene(&format!("size = 8; {keys}")),
        ]);
        let mut told = Vec::new();
        let export = export(footage, &folder.path().join("a.gif"), None);
        export.write(&gpu(), &Progress::default(), |it| told.push(it.to_string())).block().unwrap();
        told.concat()
    };
    assert!(
        told("seconds = 1; glide = 4").starts_with("slide 2 lasts 1.00 s, so its glide of 4 s")
    );
    assert_eq!(told("seconds = 1; glide = 1"), "");
}

#[test]
fn a_gif_keeps_its_pixels_and_its_time() {
    let (mut animation, mut file) = (Animation::new(30.0), Vec::new());
    let picture = |frame: u8| (0..12).map(move |at| [at, 200, 9 * u8::from(at < frame / 2)]);
    for frame in 0..30 {
        let (size, pixels) = (UVec2::new(4, 3), picture(frame).collect());
        file.extend(animation.encode(Picture { size, pixels, alphas: None }).block().unwrap());
    }
    Animation::end(&mut file).unwrap();

    let mut options = ::gif::DecodeOptions::new();
    options.set_color_output(::gif::ColorOutput::RGBA);
    let (mut screen, mut hundredths) = ([[0; 3]; 12], 0);
    for (number, frame) in (0..).zip(options.read_info(&file[..]).unwrap()) {
        let frame = frame.unwrap();
        for (at, pixel) in (0..).zip(frame.buffer.chunks(4)).filter(|(_, pixel)| pixel[3] > 0) {
            let place = 4 * (frame.top + at / frame.width) + frame.left + at % frame.width;
            screen[usize::from(place)].copy_from_slice(&pixel[..3]);
        }
        assert!(screen.into_iter().eq(picture(number)), "frame {number}");
        hundredths += frame.delay;
    }
    assert_eq!(hundredths, 100);
}

#[test]
fn a_cancelled_export_leaves_the_older_file_and_nothing_else() {
    for (name, older) in [("a.gif", "a.gif"), ("a.mp4", "a.mp4"), ("a.png", "a-0001.png")] {
        let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
        std::fs::write(folder.path().join(older), "older").unwrap();
        let export =
            export(Footage::Scene(scene("size = 16")), &folder.path().join(name), Some(5000));
        let some_frames = async {
            while progress.share() < 0.001 {
                future::yield_now().await;
            }
            None
        };
        let written = async { Some(export.write(&gpu(), &progress, |_| {}).await) };
        assert!(future::or(written, some_frames).block().is_none());
        assert_eq!(std::fs::read_to_string(folder.path().join(older)).unwrap(), "older");
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    }
}
