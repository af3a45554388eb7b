//! Numbers as bytes, the small ones in few (LEB128), for encoded states and replay tokens.

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

pub(crate) struct Writer<'a>(pub(crate) &'a mut Vec<u8>);

impl Writer<'_> {
    #[inline]
    pub(crate) fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    /// Seven bits a byte, the lowest first.
    #[inline]
    pub(crate) fn number(&mut self, number: impl Into<u64>) {
        let mut rest = number.into();
        while rest >= 0x80 {
            self.byte(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.byte(rest as u8);
    }

    #[inline]
    pub(crate) fn size(&mut self, size: usize) {
        self.number(size as u64);
    }

    #[inline]
    pub(crate) fn put(&mut self, value: &impl Serialize) {
        postcard::serialize_with_flavor(value, Writer(self.0)).expect("there is room for anything")
    }
}

/// Byte by byte, since most numbers have one or two, and a call to copy those would cost more.
impl Flavor for Writer<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.byte(byte);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    /// Decodes bytes that a user supplied, or gives `None` if they are malformed.
    pub(crate) fn numbers(bytes: &[u8]) -> Option<Vec<u64>> {
        let is_whole =
            |number: &[u8]| number.len() <= 10 && number.last().is_some_and(|&last| last < 0x80);
        bytes
            .split_inclusive(|&byte| byte < 0x80)
            .map(|number| is_whole(number).then(|| Reader(number).number()))
            .collect()
    }

    #[inline]
    pub(crate) fn byte(&mut self) -> u8 {
        self.bytes(1)[0]
    }

    #[inline]
    pub(crate) fn bytes(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(count);
        self.0 = rest;
        taken
    }

    #[inline]
    pub(crate) fn number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.byte();
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }

    #[inline]
    pub(crate) fn index(&mut self) -> u32 {
        self.number() as u32
    }

    #[inline]
    pub(crate) fn size(&mut self) -> usize {
        self.number() as usize
    }

    /// What [`Writer::put`] has written.
    #[inline]
    pub(crate) fn take<T: Deserialize<'a>>(&mut self) -> T {
        let (value, rest) = postcard::take_from_bytes(self.0).expect("it was written as this type");
        self.0 = rest;
        value
    }
}
