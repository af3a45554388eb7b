//! Statements, with their blocks and declarations.

use pest::Parser;

use super::{Builder, Built, Parts};
use crate::cards::Actor;
use crate::syntax::grammar::{Grammar, Pair, Rule};
use crate::syntax::tree::{
    Block, Expr, ExprKind, Learning, Parameter, StackFile, Statement, StatementKind,
};

impl Builder {
    pub(in crate::syntax) fn statement(&mut self, pair: Pair) -> Built<Statement> {
        let span = self.head_span(&pair);
        // Blocks recurse through here, so each kind is built in a stack frame of its own.
        let build = match pair.as_rule() {
            Rule::call => Self::call,
            Rule::branches => Self::branches,
            Rule::either => Self::either,
            Rule::repeat_loop | Rule::while_loop | Rule::for_loop => Self::looping,
            Rule::move_declaration => Self::move_declaration,
            Rule::test => Self::test,
            Rule::staged => Self::staged,
            _ => Self::simple,
        };
        build(self, pair).map(|kind| Statement { kind, span })
    }

    fn block(&mut self, pair: Pair) -> Built<Block> {
        let statements = pair.into_inner();
        let mut block = Block::with_capacity(statements.len());
        for statement in statements {
            block.push(self.statement(statement)?);
        }
        Ok(block)
    }

    fn call(&mut self, pair: Pair) -> Built<StatementKind> {
        let otherwise = self.built_in_reading(&pair)?.map(Box::new);
        let mut parts = Parts::of(pair);
        let name = self.name(&parts.required());
        let arguments = parts
            .next()
            .map(|arguments| self.arguments(arguments))
            .transpose()?
            .unwrap_or_default();
        Ok(StatementKind::Call { name, arguments, otherwise })
    }

    /// What a call such as `flip` or `cut(3)` means to a script with no move of that name.
    fn built_in_reading(&self, call: &Pair) -> Built<Option<StatementKind>> {
        let reading =
            Grammar::parse(Rule::built_in, call.as_str()).ok().and_then(|mut pairs| pairs.next());
        reading
            .filter(|reading| reading.as_str() == call.as_str())
            .map(|reading| Self::new(self.file, self.span(call).bytes().start).simple(reading))
            .transpose()
    }

    fn branches(&mut self, pair: Pair) -> Built<StatementKind> {
        let mut parts = Parts::of(pair);
        let mut branches = Vec::new();
        while let Some(condition) = self.value_after(Rule::IF, &mut parts)? {
            branches.push((condition, self.block(parts.required())?));
            parts.accept(Rule::ELSE);
        }
        let otherwise = parts.next().map(|block| self.block(block)).transpose()?;
        Ok(StatementKind::If { branches, otherwise })
    }

    fn either(&mut self, pair: Pair) -> Built<StatementKind> {
        let mut blocks = Vec::new();
        for block in Parts::of(pair).filter(|part| part.as_rule() == Rule::block) {
            blocks.push(self.block(block)?);
        }
        Ok(StatementKind::Either(blocks))
    }

    fn looping(&mut self, pair: Pair) -> Built<StatementKind> {
        let rule = pair.as_rule();
        let mut parts = Parts::after_word(pair);
        if parts.accept(Rule::ANY_WORD) {
            return self.block(parts.required()).map(StatementKind::RepeatAny);
        }
        if rule == Rule::for_loop {
            let (name, list) = self.binding(&mut parts)?;
            return self.block(parts.required()).map(|body| StatementKind::For {
                name,
                list,
                body,
            });
        }
        let value = self.value(&mut parts)?;
        self.block(parts.required()).map(|body| match rule {
            Rule::while_loop => StatementKind::While { condition: value, body },
            _ => StatementKind::Repeat { count: value, body },
        })
    }

    fn move_declaration(&mut self, pair: Pair) -> Built<StatementKind> {
        let mut parts = Parts::after_word(pair);
        let name = self.name(&parts.required());
        let parameters = self.parameters(&mut parts)?;
        self.block(parts.required()).map(|body| StatementKind::MoveDeclaration {
            name,
            parameters,
            body,
        })
    }

    fn test(&mut self, pair: Pair) -> Built<StatementKind> {
        let mut parts = Parts::after_word(pair);
        let name = self.quoted(parts.required())?;
        let fails = parts.accept(Rule::FAILS);
        self.block(parts.required()).map(|body| StatementKind::Test { name, fails, body })
    }

    fn staged(&mut self, pair: Pair) -> Built<StatementKind> {
        let mut parts = Parts::of(pair);
        let is_spectator = parts.accept(Rule::SPECTATOR);
        let actor = Actor { is_spectator, is_secret: parts.accept(Rule::SECRETLY) };
        let cover = parts.optional(Rule::string).map(|string| {
            let span = self.span(&string);
            self.text(string).map(|text| Expr { kind: ExprKind::Text(text), span })
        });
        let (cover, body) = (cover.transpose()?, parts.required());
        let has_braces = body.as_rule() == Rule::block;
        let body = if has_braces { self.block(body)? } else { vec![self.statement(body)?] };
        Ok(StatementKind::Staged { actor, cover, body, has_braces })
    }

    fn parameters(&mut self, parts: &mut Parts) -> Built<Vec<Parameter>> {
        let parameters =
            parts.optional(Rule::parameters).into_iter().flat_map(Parts::of).map(Parts::of);
        parameters
            .map(|mut parts| {
                let name = self.name(&parts.required());
                Ok(Parameter { name, default: self.value_after(Rule::becomes, &mut parts)? })
            })
            .collect()
    }

    /// A statement without a block.
    fn simple(&mut self, pair: Pair) -> Built<StatementKind> {
        use StatementKind as Kind;
        let rule = pair.as_rule();
        let parts = &mut match rule {
            Rule::odds | Rule::average => return self.odds(pair, false),
            Rule::assignment => Parts::of(pair),
            _ => Parts::after_word(pair),
        };
        match rule {
            Rule::assignment => self.assignment(parts),
            Rule::variable => self.binding(parts).map(|(name, value)| Kind::Let { name, value }),
            Rule::constant => self.binding(parts).map(|(name, value)| Kind::Const { name, value }),
            Rule::choose => self.binding(parts).map(|(name, list)| Kind::Choose { name, list }),
            Rule::find_value => self.binding(parts).map(|(name, list)| Kind::Find { name, list }),
            Rule::function => self.function(parts),
            Rule::own_pile => Ok(Kind::OwnPile(self.name(&parts.required()))),
            Rule::use_file => self.quoted(parts.required()).map(Kind::Use),
            Rule::break_loop => Ok(Kind::Break),
            Rule::return_value => self.optional_value(parts).map(Kind::Return),
            Rule::new_deck => self.value(parts).map(Kind::Deck),
            Rule::deck_from => self.stack_file(parts).map(Kind::DeckFrom),
            Rule::find_stack => {
                parts.accept(Rule::STACK);
                self.optional_value(parts).map(Kind::FindStack)
            }
            Rule::decide => {
                let (name, list) = self.binding(parts)?;
                parts.accept(Rule::FROM);
                Ok(Kind::Decide { name, list, clues: self.values(parts)? })
            }
            Rule::assertion => self.assertion(parts),
            Rule::order_assertion => self.order_assertion(parts),
            Rule::deduce => self.deduce(parts),
            Rule::best => self.odds(parts.required(), true),
            Rule::reach => self.value(parts).map(Kind::Reach),
            Rule::note | Rule::ask => {
                let how = if rule == Rule::note { Learning::Note } else { Learning::Ask };
                self.binding(parts).map(|(name, value)| Kind::Learn { how, name, value })
            }
            Rule::display => self.value(parts).map(Kind::Display),
            Rule::title => self.quoted(parts.required()).map(Kind::Title),
            Rule::say => self.value(parts).map(Kind::Say),
            Rule::show => self.optional_value(parts).map(Kind::Show),
            Rule::explain => Ok(Kind::Explain),
            _ => self.table_move(rule, parts).map(|table_move| Kind::Move(Box::new(table_move))),
        }
    }

    fn assignment(&mut self, parts: &mut Parts) -> Built<StatementKind> {
        let mut assignee = Parts::of(parts.required());
        let name = self.name(&assignee.required());
        let indexes = assignee.map(|index| Ok(*self.inside(index)?)).collect::<Built<_>>()?;
        Ok(StatementKind::Assign { name, indexes, value: self.value_past_word(parts)? })
    }

    fn stack_file(&mut self, parts: &mut Parts) -> Built<StackFile> {
        parts.accept(Rule::FROM);
        let path = self.quoted(parts.required())?;
        Ok(StackFile { path, name: parts.last().map(|name| self.quoted(name)).transpose()? })
    }

    fn function(&mut self, parts: &mut Parts) -> Built<StatementKind> {
        let name = self.name(&parts.required());
        let parameters = self.parameters(parts)?;
        Ok(StatementKind::Function { name, parameters, body: self.value_past_word(parts)? })
    }
}
