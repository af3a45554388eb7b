//! A moment of one person's view, in the form that `script/types.d.ts` describes.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::picture::Picture;
use super::text::{clip, weight};
use crate::outcome::{Moment, MomentKind};

#[derive(Clone, Serialize)]
pub(crate) struct PublicStep {
    #[serde(serialize_with = "kind")]
    pub(super) kind: MomentKind,
    pub(super) words: String,
    untraceable: bool,
    #[serde(serialize_with = "shared")]
    pub(super) picture: Arc<Picture>,
}

impl PublicStep {
    pub(crate) fn of(moment: &Moment) -> Self {
        let picture = Arc::new(Picture::as_seen(&moment.table, &moment.marked));
        let Moment { kind, ref words, is_untraceable: untraceable, .. } = *moment;
        Self { kind, words: clip(words), untraceable, picture }
    }

    /// Its words are escaped twice.
    pub(super) fn weight(&self) -> usize {
        3 * weight(&self.words) + self.picture.weight()
    }
}

fn kind<S: Serializer>(kind: &MomentKind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&format!("{kind:?}").to_lowercase())
}

fn shared<S: Serializer>(picture: &Arc<Picture>, serializer: S) -> Result<S::Ok, S::Error> {
    Picture::serialize(picture, serializer)
}

impl fmt::Display for PublicStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
