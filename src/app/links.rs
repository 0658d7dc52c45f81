//! The window follows links, and makes them of its scene and its deck.

use std::sync::Arc;

use super::App;
use super::deck_file::check_fits;
use super::files::{SaveError, saved_notice};
use super::keeping::Origin;
use super::visit::Visit;
use crate::export::{self, ExportError};
use crate::platform;
use crate::player::SlideCommand;
use crate::scene::{Deck, Link, LinkError, Notes, Scene, Site, Slide, Source, Timing};
use crate::words::{Message, Worded, message};
use crate::world::World;

/// A link, and what it leads to.
struct Followed {
    link: Link,
    source: Source,
    scene: Scene,
    notices: Vec<Message>,
}

fn follow(text: &str) -> Result<Followed, LinkError> {
    let link = Link::read(text)?;
    let (source, scene, notices) = link.resolve(Slide::default(), None)?;
    Ok(Followed { link, source, scene, notices })
}

impl App {
    /// A link that was pasted. A page goes to it as to any address, so that Back returns from it.
    pub(super) fn follow_link(&mut self, text: String) {
        let fragment = Link::fragment_of(&text);
        self.read(
            async move || follow(&text),
            move |app, followed| match followed {
                Ok(Followed { link: Link { has_scene: false, .. }, .. }) => {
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

    /// The page has gone to another entry of its history, which holds a visit unless it is new.
    pub(super) fn follow_address(&mut self, address: String, visit: Option<Visit>) {
        if let Some(language) = Link::language_of(&address) {
            self.player.execute(SlideCommand::SetLanguage(language));
        }
        self.interface.notices.error = None;
        let (flushed, own_deck) = (self.autosave.flushed(), self.own_deck.clone());
        let read = async move || {
            flushed.await;
            let deck = || Link::read(&address).ok()?.deck.or(own_deck);
            visit.and_then(|it| it.read(deck, drop)).ok_or_else(|| Box::new(follow(&address)))
        };
        self.read(read, |app, outcome| match outcome {
            Ok(returns) => app.return_to(returns),
            Err(followed) => _ = app.show_followed(*followed),
        });
    }

    /// Returns whether the link is a good one. If it is not, the world stays.
    fn show_followed(&mut self, followed: Result<Followed, LinkError>) -> bool {
        let capacity = self.screen.gpu.capacity;
        let checked = followed.map_err(|error| error.message()).and_then(|it| {
            World::check_fits(&capacity, &it.scene.setup).map_err(|error| error.message())?;
            let fits = it.source.deck.as_ref().map_or(Ok(()), |deck| check_fits(&capacity, deck));
            fits.map(|()| it).map_err(|error| error.message())
        });
        let Followed { link, source, scene, notices } = match checked {
            Ok(followed) => followed,
            Err(error) => {
                self.report(message!("bad-link", error));
                return false;
            }
        };
        let (scene, has_deck) = (Arc::new(scene), source.deck.is_some());
        if let Some(deck) = source.deck {
            self.interface.turn_to_talk();
            self.execute(SlideCommand::OpenDeck(deck, source.place));
        } else if let Some(number) = link.slide {
            self.execute(SlideCommand::GoToSlide(number.saturating_sub(1) as usize));
        }
        if link.has_scene {
            self.autosave.keeping.expect(scene.clone(), Origin::Link);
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

    /// A world that is paused opens so.
    pub(super) fn copy_link(&mut self, scene: Arc<Scene>) {
        let timing =
            Timing { stop_after: (!self.player.is_playing()).then_some(0), ..scene.timing };
        self.copy_made(move |site, notes| {
            site.link_to(&Scene { timing, ..Scene::clone(&scene) }, None, notes)
        });
    }

    pub(super) fn copy_deck_link(&mut self) {
        let Some(deck) = self.player.slides.deck.clone() else { return };
        self.copy_made(move |site, notes| site.link_to_deck(&deck, 0, None, notes));
    }

    fn copy_made(
        &mut self,
        make: impl FnOnce(&Site, Notes) -> Result<String, LinkError> + Send + 'static,
    ) {
        let (site, notes) = (self.settings.link_site(), self.interface.notes());
        let said =
            if site.is_some() { message!("link-copied") } else { message!("link-copied-local") };
        self.read(
            async move || make(&site.unwrap_or_default(), notes),
            |app, link| match link {
                Ok(link) => app.copy(link, said),
                Err(error) => app.report(message!("no-link", error)),
            },
        );
    }

    /// The open deck, or with none this scene, as a page that plays offline.
    pub(super) fn save_page(&mut self, scene: Option<Arc<Scene>>) {
        let (deck, notes) = (self.player.slides.deck.clone(), self.interface.notes());
        self.ask(message!("save-page"), Some("talk.html".into()), move |app, path| {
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
