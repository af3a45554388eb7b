//! Bytes to text, for every file and pipe that a user hands over. A byte-order mark decides the
//! encoding, or else chardetng does.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// A script has too few accents to tell one Latin alphabet from another. Naming a Western country
/// makes that Windows-1252, and leaves other alphabets to be recognised.
const COUNTRY: &[u8] = b"fr";

#[derive(Debug)]
pub(crate) struct Decoded {
    pub(crate) text: String,
    pub(crate) not_unicode: Option<NotUnicode>,
}

/// The bytes were no Unicode, so the letters may be other than their author's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NotUnicode {
    read_as: &'static Encoding,
    /// Where in the text the first such byte has come to be.
    pub(crate) at: usize,
}

impl Decoded {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let (text, encoding, has_errors) = detect(bytes, true).decode(bytes);
        Self::new(bytes, encoding, text.into_owned(), has_errors)
    }

    fn new(bytes: &[u8], read_as: &'static Encoding, text: String, has_errors: bool) -> Self {
        let at = if is_unicode(read_as) {
            text.find(char::REPLACEMENT_CHARACTER).filter(|_| has_errors)
        } else {
            let sound = &bytes[..Encoding::utf8_valid_up_to(bytes)];
            let at = text.floor_char_boundary(read_as.decode_without_bom_handling(sound).0.len());
            (at < text.len()).then_some(at)
        };
        Self { text, not_unicode: at.map(|at| NotUnicode { read_as, at }) }
    }
}

impl NotUnicode {
    /// What became of the file, whose first such byte is in this line.
    pub(crate) fn in_words(self, file: &str, line: usize) -> String {
        let name = self.read_as.name();
        if is_unicode(self.read_as) {
            format!("{file} was read as {name}, but line {line} has a byte that is not {name}")
        } else {
            format!("{file} was read as {name}, since line {line} has a byte that is not UTF-8")
        }
    }
}

fn is_unicode(encoding: &'static Encoding) -> bool {
    [UTF_8, UTF_16LE, UTF_16BE].contains(&encoding)
}

pub(crate) fn decode(bytes: &[u8]) -> String {
    Decoded::of(bytes).text
}

/// A text in the encoding of the file that it replaces, with a byte-order mark if that has one.
/// `None` if a letter of either would be lost on the way.
pub(crate) fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, mark) =
        Encoding::for_bom(original).unwrap_or_else(|| (detect(original, true), 0));
    let encode = |text: &str| {
        let mut bytes = original[..mark].to_vec();
        // encoding_rs reads UTF-16, but doesn't write it.
        if encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend_from_slice(&encoding.encode(text).0);
        }
        bytes
    };
    let bytes = encode(text);
    // UTF-8 with a stray byte is read in another encoding, where half a letter may be a space.
    let keeps_utf8 = is_unicode(encoding) || utf8_letters(original).eq(utf8_letters(&bytes));
    (keeps_utf8 && encode(&decode(original)) == original && decode(&bytes) == text).then_some(bytes)
}

fn utf8_letters(bytes: &[u8]) -> impl Iterator<Item = char> {
    bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|sign| !sign.is_ascii())
}

fn detect(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_whole);
    detector.guess(Some(COUNTRY), Utf8Detection::Allow)
}

/// Decodes a stream that can't be read to its end first. All of it has one encoding, which is left
/// open while there is only ASCII.
#[derive(Default)]
pub(crate) struct StreamDecoder(Option<encoding_rs::Decoder>);

impl StreamDecoder {
    /// An empty piece ends the stream.
    pub(crate) fn decode(&mut self, piece: &[u8]) -> Decoded {
        if self.0.is_none() && piece.is_ascii() {
            return Decoded::of(piece);
        }
        let decoder = self.0.get_or_insert_with(|| detect(piece, false).new_decoder());
        let mut text =
            String::with_capacity(decoder.max_utf8_buffer_length(piece.len()).unwrap_or(0));
        let (.., has_errors) = decoder.decode_to_string(piece, &mut text, piece.is_empty());
        Decoded::new(piece, decoder.encoding(), text, has_errors)
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};

    use super::*;

    fn script(patter: &str) -> String {
        format!("cut 1\nsay \"{patter}\"\n")
    }

    #[test]
    fn each_alphabet_is_recognised() {
        for (encoding, patter) in [
            (UTF_8, "Voilà ♠"),
            (WINDOWS_1251, "Выберите карту"),
            (WINDOWS_1253, "Διάλεξε ένα χαρτί"),
            (SHIFT_JIS, "カードを選んでください"),
        ] {
            let text = script(patter);
            assert_eq!(decode(&encoding.encode(&text).0), text);
        }
    }

    #[test]
    fn a_little_windows_1252_is_taken_for_nothing_else() {
        let words = "Voilà|naïve|¿Qué señal?|Größe|très|coração|più|ÉTÉ|þú|blåbær|It’s|“go”|5 €|\
                     £5|½|a – b|wait…|90°|© me|« oui »|cœur|3 × 4|è|1º|à é|Olé!|¡Sí!|• one";
        let misread = words.split('|').map(script);
        let misread = misread.filter(|text| decode(&WINDOWS_1252.encode(text).0) != *text);
        assert_eq!(misread.collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn a_stream_may_be_cut_within_a_character() {
        let text = script("é ♠");
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.clone().into_bytes(), utf16] {
            let mut decoder = StreamDecoder::default();
            let pieces = bytes.chunks(1).chain([&[][..]]);
            let decoded = pieces.map(|piece| decoder.decode(piece)).collect::<Vec<_>>();
            assert!(decoded.iter().all(|piece| piece.not_unicode.is_none()));
            assert_eq!(decoded.into_iter().map(|piece| piece.text).collect::<String>(), text);
        }
    }
}
