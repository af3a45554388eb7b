//! Small random scripts.

use std::collections::HashMap;
use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};
use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::loading::load;
use super::oracle::{self, Allowance};

struct Alternative {
    weight: usize,
    needs: Option<&'static str>,
    text: &'static str,
}

/// A rule that stands in several files has all their alternatives.
static GRAMMAR: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/soundness/grammar");

static RULES: LazyLock<HashMap<&str, Vec<Alternative>>> = LazyLock::new(|| {
    let alternative = |line: &'static str| {
        let (head, text) = line.split_once('|').unwrap();
        let mut head = head.split_whitespace();
        Alternative {
            weight: head.next().unwrap().parse().unwrap(),
            needs: head.next(),
            text: text.trim(),
        }
    };
    let mut rules = HashMap::<_, Vec<_>>::new();
    let texts = GRAMMAR.files().sorted_by_key(|file| file.path()).filter_map(File::contents_utf8);
    for rule in texts.flat_map(|text| text.split("\n\n")).filter(|rule| !rule.starts_with('#')) {
        let mut lines = rule.lines();
        rules.entry(lines.next().unwrap()).or_default().extend(lines.map(alternative));
    }
    rules
});

/// Few values and suits, so that the cards of a deck have something in common.
const PLAYING: &[&str] = &["AS", "AH", "AC", "2S", "2H", "2D", "3C", "3H", "3S", "KD"];
const NUMBERED: &[&str] = &["1", "2", "3", "4", "5", "6", "7"];
const SIZES: &[usize] = &[3, 3, 3, 4, 4, 4, 4, 4, 5, 5, 5, 6, 7];

pub(super) struct Generator {
    random: ChaCha8Rng,
    deck: Vec<&'static str>,
}

impl Generator {
    pub(super) fn seeded(seed: u64) -> Self {
        Self { random: ChaCha8Rng::seed_from_u64(seed), deck: Vec::new() }
    }

    /// Most scripts are kept very small, which leaves time for a few with a whole shuffle of seven.
    pub(super) fn allowance(&mut self) -> Allowance {
        Allowance(if self.below(40) == 0 { 30_000 } else { 1_500 })
    }

    /// `None` if it has too many performances to be probed.
    pub(super) fn script(&mut self, allowance: Allowance) -> Option<String> {
        let lines = self.lines_of("$script");
        let lines = lines.iter().map(String::as_str).collect_vec();
        if !lines.iter().any(|line| line.contains("probe ")) {
            return Some(lines.join("\n"));
        }
        let question = |line: &&str| match line.strip_prefix("probe ") {
            Some(value) => format!("deduce {value} from 0"),
            None => (*line).to_owned(),
        };
        let seen =
            oracle::targets_by_line(&load(&lines.iter().map(question).join("\n")), allowance)?;
        let claim = |(line, number): (&str, usize)| match line.strip_prefix("probe ") {
            Some(value) => self.claim(value, seen.get(&number).map_or(&[], Vec::as_slice)),
            None => line.to_owned(),
        };
        Some(lines.into_iter().zip(1..).map(claim).join("\n"))
    }

    /// What a rule of the grammar comes to, with a new deck.
    pub(super) fn lines_of(&mut self, rule: &str) -> Vec<String> {
        self.deck = self.deck();
        let draft = self.expand(&format!("{rule}; $declarations"));
        draft.split(';').map(str::trim).filter(|line| !line.is_empty()).map_into().collect()
    }

    /// A claim that one performance too many, or too few, would overturn.
    fn claim(&mut self, value: &str, seen: &[String]) -> String {
        if seen.is_empty() {
            return "assert false".to_owned();
        }
        let one = &seen[self.below(seen.len())];
        match self.below(5) {
            0 => format!("assert ({value}) != {one}"),
            1 => format!("reach ({value}) == {one}"),
            _ => format!("assert ({value}) in [{}]", seen.join(", ")),
        }
    }

    fn deck(&mut self) -> Vec<&'static str> {
        let size = SIZES[self.below(SIZES.len())];
        let mut faces = match self.below(20) {
            0..5 => NUMBERED[..size].to_vec(),
            5 => [&NUMBERED[..3], &PLAYING[..4]].concat(),
            6..8 => [&["joker"], &PLAYING[..size]].concat(),
            _ => PLAYING.to_vec(),
        };
        let mut deck: Vec<_> = (0..size).map(|_| faces.remove(self.below(faces.len()))).collect();
        for _ in 0..self.below(5).saturating_sub(2) {
            deck[self.below(size)] = deck[self.below(size)];
        }
        deck
    }

    fn expand(&mut self, text: &str) -> String {
        let mut parts = text.split('$');
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let end =
                part.find(|sign: char| !sign.is_alphabetic() && sign != '_').unwrap_or(part.len());
            expanded += &self.rule(&part[..end]);
            expanded += &part[end..];
        }
        expanded
    }

    fn rule(&mut self, name: &str) -> String {
        match name {
            "laid" => format!("[{}]", self.deck.join(", ")),
            "literal" => {
                let index = self.below(self.deck.len());
                self.deck[index].to_owned()
            }
            _ => {
                let fitting = RULES[name].iter().filter(|alternative| self.suits(alternative));
                let lots: Vec<_> =
                    fitting.flat_map(|it| std::iter::repeat_n(it.text, it.weight)).collect();
                let text = lots[self.below(lots.len())];
                self.expand(text)
            }
        }
    }

    fn suits(&self, alternative: &Alternative) -> bool {
        let is_playing = || !self.deck.iter().any(|face| NUMBERED.contains(face));
        match alternative.needs {
            None => true,
            Some("numbered") => !is_playing(),
            Some("playing") => is_playing(),
            Some("suited") => is_playing() && !self.deck.contains(&"joker"),
            Some(other) => panic!("no deck has the trait `{other}`"),
        }
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }
}
