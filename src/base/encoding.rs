//! Bytes to text, for every file and pipe that a user hands over. A byte-order mark decides the
//! encoding, or else chardetng does.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// A script has too few accents to tell one Latin alphabet from another. Naming a Western country
/// makes that Windows-1252, and leaves other alphabets to be recognised.
const COUNTRY: &[u8] = b"fr";

pub(crate) fn decode(bytes: &[u8]) -> String {
    detect(bytes, true).decode(bytes).0.into_owned()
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
    (encode(&decode(original)) == original && decode(&bytes) == text).then_some(bytes)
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
    pub(crate) fn decode(&mut self, piece: &[u8]) -> String {
        if self.0.is_none() && piece.is_ascii() {
            return decode(piece);
        }
        let decoder = self.0.get_or_insert_with(|| detect(piece, false).new_decoder());
        let mut text =
            String::with_capacity(decoder.max_utf8_buffer_length(piece.len()).unwrap_or(0));
        let _ = decoder.decode_to_string(piece, &mut text, piece.is_empty());
        text
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};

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
            assert_eq!(pieces.map(|piece| decoder.decode(piece)).collect::<String>(), text);
        }
    }
}
