use std::io::Cursor;

use glam::IVec3;
use image::{GrayImage, ImageFormat, Luma, Rgba, RgbaImage};

use super::*;
use crate::pattern::{Pattern, RasterOptions};
use crate::testing::{built_in, cells, mangle};

const GLIDER: &[u8] = b"P1\n# A glider\n3 3\n0 1 0\n0 0 1\n1 1 1\n";

fn encoded(image: impl Into<image::DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn traced(tracing: RasterOptions, bytes: &[u8]) -> Pattern {
    tracing.image(bytes).unwrap().pattern
}

#[test]
fn a_pixel_is_a_cell_and_dark_ones_are_alive() {
    let usual = RasterOptions::default();
    for pbm in [GLIDER, b"P4 3 3\n\x40\x20\xe0"] {
        assert_eq!(traced(usual, pbm), built_in("glider"));
    }
    let pixels = [
        [0, 0, 0, 255],
        [0, 0, 0, 0],
        [100, 100, 100, 255],
        [255, 255, 255, 255],
        [255, 255, 255, 0],
    ];
    let png = encoded(RgbaImage::from_fn(5, 1, |x, _| Rgba(pixels[x as usize])), ImageFormat::Png);
    assert_eq!(traced(usual, &png), cells([[-2, 0, 0], [0, 0, 0]]));
    assert_eq!(traced(RasterOptions { threshold: Some(0.3), ..usual }, &png), cells([[-2, 0, 0]]));
    assert_eq!(traced(RasterOptions { inverts: true, ..usual }, &png), cells([[1, 0, 0]]));

    let grey = encoded(GrayImage::from_pixel(200, 100, Luma([191])), ImageFormat::Jpeg);
    assert!(usual.image(&grey).unwrap().notices[0].to_string().contains("dark enough"));
    let dithered =
        traced(RasterOptions { dithers: true, width: Some(100), ..usual }, &grey).population();
    assert!(dithered.abs_diff(100 * 50 / 4) < 60, "{dithered}");
}

#[test]
fn a_photograph_is_turned_as_its_camera_says() {
    let jpeg = encoded(
        GrayImage::from_fn(32, 16, |x, _| Luma([if x < 8 { 0 } else { 255 }])),
        ImageFormat::Jpeg,
    );
    // Exif with one entry: orientation 6, a quarter turn clockwise.
    let exif =
        b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let bounds = traced(RasterOptions::default(), &[&jpeg[..2], exif, &jpeg[2..]].concat())
        .bounds()
        .unwrap();
    assert_eq!((bounds.min, bounds.end()), (IVec3::new(-8, -16, 0), IVec3::new(8, -8, 1)));
}

#[test]
fn a_bad_picture_is_refused_and_never_panics() {
    for (bytes, cause) in [
        (&b"GIF89a"[..], "not a PNG"),
        (b"P4 90000 90000\n", "too large"),
        (&GLIDER[..20], "damaged"),
    ] {
        assert!(
            RasterOptions::default().image(bytes).unwrap_err().to_string().contains(cause),
            "{cause}"
        );
    }
    let (mut rng, square) = (fastrand::Rng::with_seed(3), || {
        GrayImage::from_fn(9, 9, |x, y| Luma([(x * y * 3) as u8]))
    });
    for bytes in
        [GLIDER.into(), encoded(square(), ImageFormat::Png), encoded(square(), ImageFormat::Jpeg)]
    {
        for _ in 0..100 {
            let tracing = RasterOptions {
                dithers: rng.bool(),
                width: rng.bool().then(|| rng.u32(1..4)),
                ..RasterOptions::default()
            };
            _ = tracing.image(&mangle(&bytes, &mut rng));
        }
    }
}

#[test]
fn words_become_letters_of_the_right_shape() {
    let text = |text, width| {
        RasterOptions { width, ..RasterOptions::default() }.text(text).unwrap().pattern
    };
    let has = |pattern: &Pattern, cell| pattern.cells().any(|it| it.0 == cell);
    let ell = text("L", None);
    let frame = ell.bounds().unwrap();
    let (first, last) = (frame.min + IVec3::new(1, 1, 0), frame.end() - IVec3::new(2, 2, 1));
    assert!(
        has(&ell, first)
            && has(&ell, last)
            && has(&ell, first.with_y(last.y))
            && !has(&ell, first.with_x(last.x))
    );
    assert!(text("L\nL", None).bounds().unwrap().size.y > 2 * frame.size.y);
    assert!((190..=200).contains(&text("Hola", Some(200)).bounds().unwrap().size.x));
}

#[test]
fn an_image_is_read_beside_its_deck_and_carried_when_that_travels() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("logo.pbm"), GLIDER).unwrap();
    let text = "version = 2\n[[slide]]\nimage = 'logo.pbm'\nthreshold = 0.4\n[[slide.step]]\nplay = true\n";
    let deck =
        Deck::read_under(text.into(), &Slide::default(), Some(folder.path()), NO_BUDGET).unwrap();
    assert!(
        Deck::read(text.into())
            .unwrap_err()
            .to_string()
            .contains("cannot read a picture by its name")
    );
    assert!(Link::read("#image=logo.pbm").is_err());
    for deck in [Deck::read(deck.portable_text()).unwrap(), deck] {
        let scene = &deck.pages[0].scene;
        assert!(
            matches!(&scene.setup.start, Start::Cells(file) if file.pattern == built_in("glider"))
                && scene.steps.len() == 1
        );
    }
}
