//! Animated GIFs. Each frame holds only the pixels that have changed, in a palette that is learnt again
//! when the colours drift.

use std::io::{self, Write};

use color_quant::NeuQuant;
use glam::UVec2;
use rustc_hash::FxHashMap;

use super::picture::Picture;
use crate::platform::Yielder;

/// A GIF's delays are in hundredths of a second, and players treat a delay below 2 as 10.
pub const MOST_FPS: f64 = 50.0;
const COLOURS: usize = 255;
const UNCHANGED: u8 = 255;
/// The byte that ends a file.
const TRAILER: u8 = 0x3b;
/// The number of pixels that the quantiser is trained on. It does badly with fewer.
const SAMPLES: usize = 60_000;
/// A palette is kept until its mean squared error has grown by this factor, and by this much besides.
const MOST_DRIFT: f64 = 1.5;
const UNSEEN_ERROR: f64 = 3.0;

pub struct Animation {
    fps: f64,
    frames: u64,
    last: Option<Picture>,
    palette: Option<Box<LearntPalette>>,
}

impl Animation {
    pub fn new(fps: f64) -> Self {
        Self { fps, frames: 0, last: None, palette: None }
    }

    /// Returns the bytes of the next frame, preceded by the file's header if it is the first.
    pub async fn encode(&mut self, picture: Picture) -> io::Result<Vec<u8>> {
        // Round each frame's end time and not its duration, so that rounding errors do not add up.
        let [start, end] =
            [0, 1].map(|after| ((self.frames + after) as f64 * 100.0 / self.fps).round());
        let frame = gif::Frame { delay: (end - start) as u16, ..self.changes_in(&picture).await };

        // The caller owns the file, so each frame uses a new encoder, whose header is dropped after the first frame.
        let (width, height) = (picture.size.x as u16, picture.size.y as u16);
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        if self.last.is_some() {
            encoder.get_mut().clear();
        }
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        self.frames += 1;
        self.last = Some(picture);
        Ok(std::mem::take(encoder.get_mut()))
    }

    pub fn end(out: &mut impl Write) -> io::Result<()> {
        out.write_all(&[TRAILER])
    }

    async fn changes_in(&mut self, picture: &Picture) -> gif::Frame<'static> {
        let new = |at: UVec2| {
            let index = (at.y * picture.size.x + at.x) as usize;
            Some(picture.pixels[index])
                .filter(|&it| self.last.as_ref().is_none_or(|last| last.pixels[index] != it))
        };
        let within = |min: UVec2, end: UVec2| {
            (min.y..end.y).flat_map(move |y| (min.x..end.x).map(move |x| UVec2::new(x, y)))
        };
        let changed = within(UVec2::ZERO, picture.size)
            .filter(|&at| new(at).is_some())
            .map(|at| (at, at + 1));
        let (min, end) = changed
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((UVec2::ZERO, UVec2::ONE));

        let pixels: Vec<Option<[u8; 3]>> = within(min, end).map(new).collect();
        let (mut palette, indices) =
            quantise(&Vec::from_iter(pixels.iter().flatten().copied()), &mut self.palette).await;
        palette.resize(3 * 256, 0);
        let buffer =
            pixels.iter().map(|pixel| pixel.map_or(UNCHANGED, |colour| indices[&colour])).collect();
        let [left, top, width, height] =
            [min.x, min.y, end.x - min.x, end.y - min.y].map(|it| it as u16);
        gif::Frame {
            left,
            top,
            width,
            height,
            buffer,
            palette: Some(palette),
            transparent: Some(UNCHANGED),
            ..Default::default()
        }
    }
}

type Indices = FxHashMap<[u8; 3], u8>;

struct LearntPalette {
    quantiser: NeuQuant,
    colours: Vec<u8>,
    /// The mean squared error over the colours of the frame that it was learnt from.
    first_error: f64,
    /// The index of each colour that has been looked up.
    known: Indices,
}

fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 255]
}

impl LearntPalette {
    fn of(pixels: &[[u8; 3]], different: &Indices) -> Self {
        // Half the samples are weighted by area and half spread over the different colours, so small details keep theirs.
        let colours = Vec::from_iter(different.keys().copied());
        let samples = (0..SAMPLES / 2)
            .flat_map(|at| [pixels, &colours].map(|from| from[at * from.len() / (SAMPLES / 2)]));
        let quantiser = NeuQuant::new(1, COLOURS, &Vec::from_iter(samples.flat_map(opaque)));
        Self {
            colours: quantiser.color_map_rgb(),
            quantiser,
            first_error: 0.0,
            known: Indices::default(),
        }
    }

    /// Fills in the index of each colour, and returns the mean squared error.
    async fn look_up(&mut self, indices: &mut Indices) -> f64 {
        let (mut yielder, mut error) = (Yielder::default(), 0.0);
        for (&colour, index) in indices.iter_mut() {
            if !self.known.contains_key(&colour) {
                self.known.insert(colour, self.quantiser.index_of(&opaque(colour)) as u8);
                yielder.tick().await;
            }
            *index = self.known[&colour];
            let levels = colour.iter().zip(&self.colours[3 * usize::from(*index)..]);
            error +=
                levels.map(|(&own, &shown)| f64::from(own.abs_diff(shown)).powi(2)).sum::<f64>();
        }
        error / indices.len() as f64
    }
}

/// Returns a palette, and the palette index of each colour in `pixels`. The `last` palette is used if it is still good.
async fn quantise(pixels: &[[u8; 3]], last: &mut Option<Box<LearntPalette>>) -> (Vec<u8>, Indices) {
    let mut indices: Indices = pixels.iter().map(|&colour| (colour, 0)).collect();
    if indices.len() <= COLOURS {
        indices.values_mut().zip(0..=u8::MAX).for_each(|(index, place)| *index = place);
        return (indices.keys().flatten().copied().collect(), indices);
    }
    if let Some(palette) = last
        && palette.look_up(&mut indices).await <= MOST_DRIFT * palette.first_error + UNSEEN_ERROR
    {
        return (palette.colours.clone(), indices);
    }
    let palette = last.insert(LearntPalette::of(pixels, &indices).into());
    palette.first_error = palette.look_up(&mut indices).await;
    (palette.colours.clone(), indices)
}
