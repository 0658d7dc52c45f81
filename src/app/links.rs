//! Opens links, and builds links to the current scene or deck.

use std::sync::Arc;

use super::App;
use super::deck_file::check_fits;
use super::files::{SaveError, saved_notice};
use super::visit::Visit;
use super::world_saver::Origin;
use crate::export::{self, ExportError};
use crate::platform;
use crate::player::{Notice, PanelPlace, SlideCommand, WindowCommand};
use crate::scene::{Deck, Link, LinkError, Notes, Scene, Site, Slide, Source, Timing};
use crate::words::{Message, ToMessage, message};
use crate::world::World;

/// A link, and what it leads to.
struct ResolvedLink {
    link: Link,
    source: Source,
    scene: Scene,
    notices: Vec<Message>,
}

fn follow(text: &str) -> Result<ResolvedLink, LinkError> {
    let link = Link::read(text)?;
    let (source, scene, notices) = link.resolve(Slide::default(), None)?;
    Ok(ResolvedLink { link, source, scene, notices })
}

impl App {
    /// Opens a pasted link. In a browser this adds a history entry, so that Back returns from it.
    pub(super) fn follow_link(&mut self, text: String) {
        let fragment = Link::fragment_of(&text);
        self.spawn(
            async move || follow(&text),
            move |app, followed| match followed {
                Ok(ResolvedLink { link: Link { has_scene: false, .. }, .. }) => {
                    app.report(message!("link-without-scene"))
                }
                followed => {
                    if app.show_followed(followed) {
                        platform::add_visit(&fragment);
                    }
                }
            },
        );
    }

    /// Handles a move to another entry of the browser's history. `visit` is `None` if the entry is new.
    pub(super) fn follow_address(&mut self, address: String, visit: Option<Visit>) {
        if let Some(language) = self.settings.chosen_language().or(Link::language_of(&address)) {
            self.player.execute(SlideCommand::SetLanguage(language));
        }
        self.interface.notices.error = None;
        let (flushed, own_deck) = (self.autosave.flushed(), self.own_deck.clone());
        let read = async move || {
            flushed.await;
            let deck = || Link::read(&address).ok()?.deck.or(own_deck);
            visit.and_then(|it| it.read(deck, drop)).ok_or_else(|| Box::new(follow(&address)))
        };
        self.spawn(read, |app, outcome| match outcome {
            Ok(loaded_visit) => app.return_to(loaded_visit),
            Err(followed) => _ = app.show_followed(*followed),
        });
    }

    /// Returns whether the link could be shown. If not, the current world stays.
    fn show_followed(&mut self, followed: Result<ResolvedLink, LinkError>) -> bool {
        let capacity = self.screen.gpu.capacity;
        let checked = followed.map_err(|error| error.message()).and_then(|it| {
            World::check_fits(&capacity, &it.scene.setup).map_err(|error| error.message())?;
            let fits = it.source.deck.as_ref().map_or(Ok(()), |deck| check_fits(&capacity, deck));
            fits.map(|()| it).map_err(|error| error.message())
        });
        let ResolvedLink { link, source, scene, notices } = match checked {
            Ok(followed) => followed,
            Err(error) => {
                self.report(message!("bad-link", error));
                return false;
            }
        };
        let (scene, has_deck) = (Arc::new(scene), source.deck.is_some());
        if let Some(deck) = source.deck {
            self.interface.open_talk_page();
            self.execute(SlideCommand::OpenDeck(deck, source.place));
        } else if let Some(number) = link.slide {
            self.execute(SlideCommand::GoToSlide(number.saturating_sub(1) as usize));
        }
        if link.has_scene {
            self.autosave.saver.expect(scene.clone(), Origin::Link);
            self.execute(if has_deck {
                SlideCommand::ShowAsSlide(scene)
            } else {
                SlideCommand::Show(scene)
            });
            notices.into_iter().for_each(|notice| self.notify(notice));
        }
        if link.presents {
            self.execute(SlideCommand::Present);
        }
        true
    }

    /// Copies a link to the scene. If the world is paused, the link opens it paused.
    pub(super) fn copy_link(&mut self, scene: Arc<Scene>) {
        let timing =
            Timing { stop_after: (!self.player.is_playing()).then_some(0), ..scene.timing };
        self.build_and_copy_link(move |site, notes| {
            site.link_to(&Scene { timing, ..Scene::clone(&scene) }, None, notes)
        });
    }

    pub(super) fn copy_deck_link(&mut self) {
        let Some(deck) = self.player.slides.deck.clone() else { return };
        self.build_and_copy_link(move |site, notes| site.link_to_deck(&deck, 0, None, notes));
    }

    fn build_and_copy_link(
        &mut self,
        make: impl FnOnce(&Site, Notes) -> Result<String, LinkError> + Send + 'static,
    ) {
        let (site, notes) = (self.settings.link_site(), self.interface.notes());
        let said = match site {
            Some(_) => Notice::from(message!("link-copied")),
            None => Notice::from(message!("link-copied-local"))
                .offering(message!("choose-site"), WindowCommand::Reveal(PanelPlace::Site)),
        };
        self.spawn(
            async move || make(&site.unwrap_or_default(), notes),
            |app, link| match link {
                Ok(link) => app.copy(link, said),
                Err(error) => app.report(message!("no-link", error)),
            },
        );
    }

    /// Saves `scene`, or else the open deck, as an HTML page that plays offline.
    pub(super) fn save_page(&mut self, scene: Option<Arc<Scene>>) {
        let (deck, notes) = (self.player.slides.deck.clone(), self.interface.notes());
        self.pick_file(message!("save-page"), Some("talk.html".into()), move |app, path| {
            app.save(async move || {
                let deck = scene.map(|it| Deck::of(Scene::clone(&it)).into()).or(deck);
                let deck = deck.unwrap_or_else(|| Deck::empty().into());
                match export::write_page(&path, None, (&deck, notes), None).await {
                    Err(ExportError::InvalidExport(_)) if platform::HOST.has_folders => {
                        return Err(SaveError::NoSite);
                    }
                    outcome => outcome?,
                }
                Ok(saved_notice(&path, None))
            });
        });
    }
}
