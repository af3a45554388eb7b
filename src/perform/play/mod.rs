//! A performance whose spectator is a person.
//!
//! What they choose in secret is not asked for. Instead each way becomes a *candidate*, and all are
//! performed in step. An `ask` drops those that don't fit its answer. Only if the candidates would
//! show the spectator different things, as when a secret number of cards is moved, must the
//! spectator say which way they took.

mod candidate;
mod ways;

use itertools::Itertools;

use self::candidate::{Ask, Candidate, Next};
use self::ways::{call_to_think, instruction, ways};
use super::performer::{Conclusion, Performer};
use super::question::{Complaint, Form, Participant, Question, Reply, Way};
use super::speech::{gist, label};
use super::viewpoint::Viewpoint;
use super::{Audience, Spectator};
use crate::cards::PileView;
use crate::diagnostic::{Diagnostic, Span};
use crate::machine::{Answer, Fork, Plain, halted};
use crate::outcome::{ChoiceKind, Moment, MomentKind, Performance, Verdict, Viewer};

/// Past this many, a secret choice is asked for, and the ways of a choice are not listed.
const MOST_CANDIDATES: u64 = 3000;

impl Performer<'_> {
    pub(crate) fn perform(
        &mut self,
        spectator: &mut dyn Spectator,
        audience: &mut dyn Audience,
    ) -> Performance {
        if spectator.participant().is_none() {
            return self.perform_until(spectator, audience, &|_, _| false);
        }
        let first = Candidate::new(self, Viewpoint::new(Viewer::Spectator, self.is_staged()));
        let last_seen = first.viewpoint.moment(MomentKind::Choice, String::new());
        let (candidates, thoughts) = (vec![first], Vec::new());
        let mut play = Play { performer: self, spectator, candidates, thoughts, last_seen };
        let conclusion = loop {
            match play.go_on(audience) {
                Ok(None) => {}
                Ok(Some(conclusion)) => break conclusion,
                Err(error) => break Performer::stopped_by(error),
            }
        };
        let mut last = play.candidates.swap_remove(0);
        last.happenings.into_iter().for_each(|happening| audience.notice(happening));
        self.exchange(&mut last.performance);
        self.conclude(conclusion, audience)
    }
}

struct Play<'a, 'b> {
    performer: &'a mut Performer<'b>,
    spectator: &'a mut dyn Spectator,
    /// Never empty. The first is the one that chance would take.
    candidates: Vec<Candidate>,
    thoughts: Vec<Thought>,
    /// Has the table as it was when they last looked alike.
    last_seen: Moment,
}

/// A secret choice that was not asked for.
struct Thought {
    /// For if it must be asked for after all.
    question: Question,
    /// The call to think of a way, until it has been made or is not needed.
    call: Option<Moment>,
}

impl Play<'_, '_> {
    fn go_on(&mut self, audience: &mut dyn Audience) -> Result<Option<Conclusion>, Diagnostic> {
        for candidate in &mut self.candidates {
            candidate.advance(self.performer, audience.wants_steps());
        }
        if self.performer.budget.spend(self.candidates.len()).is_some() {
            return Err(halted(self.performer.budget));
        }
        // A claim that fails for some thoughts may well hold for the spectator's.
        self.keep(|it| !matches!(it.next(), Next::End((Verdict::Failed, _))));
        if let [only] = &mut self.candidates[..] {
            only.happenings.drain(..).for_each(|happening| audience.notice(happening));
        }
        let next = self.candidates[0].next().clone();
        if !self.candidates.iter().all(|it| it.next().looks_like(&next)) {
            return self.tell_apart().map(|()| None);
        }
        self.last_seen = self.moment(MomentKind::Choice, "");
        if let Next::Choice(fork, _) = next
            && self.think(fork)?
        {
            return Ok(None);
        }
        let calls = self.thoughts.iter_mut().filter_map(|it| it.call.take()).collect_vec();
        calls.into_iter().for_each(|call| self.participant().see(call));
        match next {
            Next::End(conclusion) => return Ok(Some(conclusion)),
            Next::Choice(fork, _) => return self.choose(fork).map(|()| None),
            Next::Ask(ask) => self.ask(&ask)?,
            Next::Moment(moment) => self.participant().see(moment),
            Next::Reflection(moment) => {
                let is_same =
                    |it: &Candidate| matches!(it.next(), Next::Reflection(it) if *it == moment);
                if self.candidates.iter().all(is_same) {
                    self.participant().see(moment);
                } else {
                    self.candidates.iter_mut().for_each(|it| it.viewpoint.appearance.mark(&[]));
                }
            }
        }
        self.candidates.iter_mut().for_each(Candidate::pass);
        Ok(None)
    }

    fn participant(&mut self) -> &mut dyn Participant {
        self.spectator.participant().expect("a participant stays to the end")
    }

    /// Keeps the candidates that fit, unless none does.
    fn keep(&mut self, fits: impl Fn(&Candidate) -> bool) -> bool {
        let any = self.candidates.iter().any(&fits);
        self.candidates.retain(|candidate| !any || fits(candidate));
        any
    }

    fn moment(&self, kind: MomentKind, words: &str) -> Moment {
        self.candidates[0].viewpoint.moment(kind, words.to_owned())
    }

    /// Asks until a reply is taken, or the spectator passes.
    fn insist(
        &mut self,
        mut question: Question,
        mut take: impl FnMut(&mut Self, &Question, &Reply) -> Result<Option<Complaint>, Diagnostic>,
    ) -> Result<Reply, Diagnostic> {
        loop {
            let reply = self.participant().reply(&question)?;
            question.complaint = match reply {
                Reply::Pass => None,
                _ => take(self, &question, &reply)?,
            };
            if question.complaint.is_none() {
                return Ok(reply);
            }
        }
    }

    /// What the spectator who is not a person answers, at the first candidate's choice.
    fn by_chance(&mut self, fork: Fork) -> Result<Answer, Diagnostic> {
        self.candidates[0].resumed(self.performer, |it, _| self.spectator.answer(&it.prompt(fork)))
    }

    /// Its words and its statement, if the choice at hand is the participant's to make.
    fn own_choice(&mut self, fork: Fork) -> Option<(&'static str, Span, bool)> {
        self.candidates[0].resumed(self.performer, |performer, _| {
            let prompt = performer.prompt(fork);
            let is_own = !prompt.actor.is_hidden_from_the_audience()
                && !self.spectator.has_answer_for(&prompt)
                && self.spectator.participant()?.makes(&prompt);
            Some((instruction(&prompt).filter(|_| is_own)?, prompt.span, prompt.actor.is_secret))
        })
    }

    fn all_ways(&mut self, index: usize) -> Vec<Way> {
        let Next::Choice(fork, _) = *self.candidates[index].next() else { return Vec::new() };
        self.performer.budget.spend(fork.listed_ways() as usize);
        ways(&mut self.candidates[index], self.performer, fork, 0..fork.listed_ways())
    }

    fn count_ways(&self) -> impl Iterator<Item = u64> {
        self.candidates.iter().map(|candidate| match candidate.next() {
            Next::Choice(fork, _) => fork.numbered_ways().unwrap_or(u64::MAX),
            _ => 1,
        })
    }

    /// Makes a candidate of each way, if the choice is secret and need move no card.
    fn think(&mut self, fork: Fork) -> Result<bool, Diagnostic> {
        let is_mental = matches!(fork.kind, ChoiceKind::Choose | ChoiceKind::Either)
            && self.count_ways().fold(0, u64::saturating_add) <= MOST_CANDIDATES;
        let Some((instruction, span, true)) = self.own_choice(fork).filter(|_| is_mental) else {
            return Ok(false);
        };
        let by_chance = self.by_chance(fork)?;
        let all = (0..self.candidates.len()).map(|index| self.all_ways(index)).collect_vec();
        let call = self.moment(MomentKind::Thought, &call_to_think(&all[0]));
        let ways = all.iter().flatten().unique().cloned().collect();
        let question = Question::among(ways, self.moment(MomentKind::Choice, instruction), span);
        self.thoughts.push(Thought { question, call: Some(call) });
        let children = self.candidates.iter().zip(all).flat_map(|(parent, ways)| {
            (0..).zip(ways).map(|(number, way)| {
                let mut child = parent.clone();
                child.thoughts.push(way);
                child.choose(Answer::Way(number));
                child
            })
        });
        self.candidates = children.collect();
        if let Answer::Way(number) = by_chance {
            self.candidates[..=number as usize].rotate_right(1);
        }
        Ok(true)
    }

    /// Has the spectator say which way they thought of, where that makes a difference now.
    fn tell_apart(&mut self) -> Result<(), Diagnostic> {
        let first = self.candidates[0].clone();
        // Nobody tells the performer, who has drawn a false conclusion and can only guess.
        if matches!(first.next(), Next::Moment(moment) if moment.kind == MomentKind::Patter) {
            self.keep(|it| it.next().looks_like(first.next()));
            return Ok(());
        }
        let is_open =
            |&index: &usize| !self.candidates.iter().map(|it| &it.thoughts[index]).all_equal();
        let matters = |&index: &usize| {
            let others =
                |it: &&Candidate| [&it.thoughts[..index], &it.thoughts[index + 1..]].concat();
            let mut groups = self.candidates.iter().into_group_map_by(others).into_values();
            groups.any(|group| group.iter().any(|it| !it.next().looks_like(group[0].next())))
        };
        let open = (0..self.thoughts.len()).filter(is_open);
        let Some(index) = open.clone().find(matters).or(open.clone().next()) else {
            self.candidates.truncate(1);
            return Ok(());
        };
        let Thought { question, call } = &mut self.thoughts[index];
        let mut question = question.clone();
        if call.take().is_none() && question.moment.table != self.last_seen.table {
            // The cards have moved since, so they go by their names.
            question.moment =
                Moment { words: "Which did you think of?".into(), ..self.last_seen.clone() };
            for way in &mut question.ways {
                *way = Way { value: way.value.clone(), ..Way::worded(way.words.clone()) };
            }
        }
        let reply = self.insist(question, |this, question, reply| {
            let Some(way) = question.way_meant(reply) else {
                return Ok(Some(Complaint::NoSuchWay));
            };
            let fits = |it: &Candidate| {
                let own = &it.thoughts[index];
                own.words == way.words && (way.cards.is_empty() || own.cards == way.cards)
            };
            Ok((!this.keep(fits)).then_some(Complaint::FitsNone))
        })?;
        if let Reply::Pass = reply {
            self.keep(|it| it.thoughts[index] == first.thoughts[index]);
        }
        Ok(())
    }

    fn choose(&mut self, fork: Fork) -> Result<(), Diagnostic> {
        let reply = match self.own_choice(fork) {
            Some((words, span, _)) => self.put_choice(fork, words, span)?,
            None => Reply::Pass,
        };
        if let Reply::Pass = reply {
            let answer = self.by_chance(fork)?;
            self.keep(|it| matches!(it.next(), Next::Choice(fork, _) if fork.allows(&answer)));
            self.candidates.iter_mut().for_each(|it| it.choose(answer.clone()));
        }
        Ok(())
    }

    fn put_choice(&mut self, fork: Fork, words: &str, span: Span) -> Result<Reply, Diagnostic> {
        let form = self.candidates[0].resumed(self.performer, |performer, _| {
            let prompt = performer.prompt(fork);
            prompt
                .piles_to_order()
                .map(Form::Order)
                .or(prompt.is_of_packets().then_some(Form::Text))
        });
        if form.is_none() && self.count_ways().all(|ways| ways <= MOST_CANDIDATES) {
            let all = (0..self.candidates.len()).map(|index| self.all_ways(index)).collect_vec();
            let ways = all.iter().flatten().unique().cloned().collect();
            let question = Question::among(ways, self.moment(MomentKind::Choice, words), span);
            return self.insist(question, |this, question, reply| {
                let way = question.way_meant(reply);
                let number = |ways: &Vec<Way>| ways.iter().position(|it| Some(it) == way);
                let answers = all.iter().map(|ways| Some(Answer::Way(number(ways)? as u64)));
                Ok(this.take(answers.collect()))
            });
        }
        let middle = fork.numbered_ways().map(|ways| ways / 2).into_iter();
        let example = ways(&mut self.candidates[0], self.performer, fork, middle);
        let question = Question::among(example, self.moment(MomentKind::Choice, words), span);
        self.insist(Question { form: form.unwrap_or(Form::Text), ..question }, |this, _, reply| {
            let Reply::Typed(text) = reply else { return Ok(Some(Complaint::NoSuchWay)) };
            let answer = |candidate: &mut Candidate| match *candidate.next() {
                Next::Choice(fork, _) => {
                    candidate.resumed(this.performer, |it, _| it.prompt(fork).answer_for(text))
                }
                _ => Ok(None),
            };
            let answers = this.candidates.iter_mut().map(answer).try_collect()?;
            Ok(this.take(answers))
        })
    }

    /// Gives each candidate its answer, and drops those that have none.
    fn take(&mut self, answers: Vec<Option<Answer>>) -> Option<Complaint> {
        if answers.iter().all(Option::is_none) {
            return Some(Complaint::NoSuchWay);
        }
        let mut answers = answers.into_iter();
        self.candidates
            .retain_mut(|it| answers.next().flatten().map(|way| it.choose(way)).is_some());
        None
    }

    fn ask(&mut self, ask: &Ask) -> Result<(), Diagnostic> {
        let answer = |candidate: &Candidate| match candidate.next() {
            Next::Ask(ask) => label(&ask.answer),
            _ => String::new(),
        };
        let moment = self.moment(MomentKind::Answer, "Your answer");
        let mut question = Question::about(&ask.answer, moment, ask.span);
        if ask.is_of_a_pile {
            let piles = question.moment.table.piles.iter().filter(|pile| !pile.cards.is_empty());
            let way = |pile: &PileView| {
                let cards = pile.cards.iter().map(|card| card.home).collect();
                Some(Way { cards, ..Way::worded(format!("Pile {}", pile.number?)) })
            };
            question.ways = piles.filter_map(way).collect();
        } else if question.form == Form::Text && !matches!(ask.answer, Plain::List(_)) {
            let answers = self.candidates.iter().map(answer).sorted().dedup();
            question.ways = answers.map(Way::worded).collect();
        }
        if !question.ways.is_empty() {
            question.form = Form::Ways;
        }
        let reply = self.insist(question, |this, question, reply| {
            Ok(match question.answer_meant(reply) {
                Some(meant) if this.keep(|it| gist(&answer(it)) == meant) => None,
                Some(_) => Some(Complaint::FitsNone),
                None => Some(Complaint::NoSuchWay),
            })
        })?;
        if let Reply::Pass = reply {
            let truth = answer(&self.candidates[0]);
            self.keep(|it| answer(it) == truth);
            let moment = self.moment(MomentKind::Answer, &format!("You answer: {truth}"));
            self.participant().see(moment);
        }
        Ok(())
    }
}
