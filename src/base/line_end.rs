//! How a file ends its lines.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LineEnd {
    #[default]
    Lf,
    CrLf,
    Cr,
}

impl LineEnd {
    /// The commonest in a text that has any.
    pub(crate) fn of(text: &str) -> Option<Self> {
        let [lf, both, cr] = ["\n", "\r\n", "\r"].map(|end| text.matches(end).count());
        let counts = [(cr - both, Self::Cr), (both, Self::CrLf), (lf - both, Self::Lf)];
        let commonest = counts.into_iter().max_by_key(|&(count, _)| count);
        commonest.filter(|&(count, _)| count > 0).map(|(_, end)| end)
    }

    /// A text whose lines end in `\n`, with this in its place.
    pub(crate) fn applied_to(self, text: &str) -> String {
        match self {
            Self::Lf => text.to_owned(),
            Self::CrLf => text.replace('\n', "\r\n"),
            Self::Cr => text.replace('\n', "\r"),
        }
    }
}
