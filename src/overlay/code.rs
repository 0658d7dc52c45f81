//! A QR code, which is black on white in every palette so that any phone can read it.

use std::sync::Arc;

use egui::{Color32, Id, Mesh, Painter, Rect, Vec2, vec2};
use qrcode::{Color, EcLevel, QrCode};

/// The quiet zone: the number of blank modules that the standard requires on each side.
const QUIET: usize = 4;

/// Paints the QR code for `address`, centred in `square`.
pub fn paint(painter: &Painter, square: Rect, address: &str) {
    // A screen needs little error correction, and the lowest level gives the largest modules.
    let encode = || QrCode::with_error_correction_level(address, EcLevel::L).ok().map(Arc::new);
    let code = painter.ctx().data_mut(|data| {
        data.get_temp_mut_or_insert_with(Id::unique("qr").with(address), encode).clone()
    });
    let Some(code) = code else { return };
    let (count, scale) = ((code.width() + 2 * QUIET) as f32, painter.pixels_per_point());
    let module = (square.width() * scale / count).floor().max(1.0) / scale;
    let corner = ((square.center() - Vec2::splat(module * count / 2.0)) * scale).round() / scale;
    painter.rect_filled(
        Rect::from_min_size(corner, Vec2::splat(module * count)),
        module,
        Color32::WHITE,
    );
    let mut mesh = Mesh::default();
    for (index, _) in code.to_colors().into_iter().enumerate().filter(|it| it.1 == Color::Dark) {
        let place =
            vec2((QUIET + index % code.width()) as f32, (QUIET + index / code.width()) as f32);
        mesh.add_colored_rect(
            Rect::from_min_size(corner + place * module, Vec2::splat(module)),
            Color32::BLACK,
        );
    }
    painter.add(mesh);
}
