//! Instructions that are spelled like an earlier one.
//!
//! Compilers repeat themselves: nine instructions in ten differ from an earlier one only in the
//! names of their local operands and in their attachments. What the parser made of the first is
//! kept as a *form*, and a later one only has its names looked up.
//!
//! A form is kept only if the parser read exactly its spelling, and took each gap for an operand.
//! So the same spelling has the same meaning, unless the instruction goes on in the next line. But
//! nothing that continues an instruction can start one. That is an error then, and after any error
//! the body is read again without forms.

use std::ops::Range;

use hashbrown::HashTable;

use super::body::BodyParser;
use super::cursor::{Spelled, Spelling};
use super::error::Result;
use crate::{InstData, Type, Value};

/// A small module has too few repeats to pay for the table.
const INSTRUCTIONS_BEFORE_FORMS: u32 = 64;
/// A table that outgrows the processor's cache is slower than none.
const MAX_FORMS: usize = 7 << 10;

/// The forms that one thread has met.
#[derive(Default)]
pub(super) struct Forms {
    /// How many instructions were read before it was first used.
    passed_over: u32,
    /// That of the instruction that is being read.
    spelling: Spelling,
    table: HashTable<Form>,
    words: Vec<u64>,
    operands: Vec<Operand>,
}

struct Form {
    hash: u64,
    words: Range<u32>,
    operands: Range<u32>,
    data: InstData,
}

#[derive(Clone, Copy)]
enum Operand {
    Constant(Value),
    /// What this gap names, which must have this type.
    Local(u8, Type),
}

#[inline]
fn part<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

impl Forms {
    #[inline(always)]
    fn find(&self, hash: u64) -> Option<&Form> {
        let wanted = self.spelling.words();
        let is_match = |form: &Form| {
            let words = part(&self.words, &form.words);
            words.len() == wanted.len() && words.iter().zip(wanted).all(|(a, b)| a == b)
        };
        self.table.find(hash, is_match)
    }

    fn add(&mut self, hash: u64, data: InstData, operands: &[Operand]) {
        if self.table.len() == MAX_FORMS {
            self.table.clear();
            self.words.clear();
            self.operands.clear();
        }
        fn append<T: Copy>(all: &mut Vec<T>, items: &[T]) -> Range<u32> {
            all.extend_from_slice(items);
            (all.len() - items.len()) as u32..all.len() as u32
        }
        let form = Form {
            hash,
            words: append(&mut self.words, self.spelling.words()),
            operands: append(&mut self.operands, operands),
            data,
        };
        self.table.insert_unique(hash, form, |form| form.hash);
    }
}

impl BodyParser<'_, '_, '_> {
    /// Does what [`operation`](Self::operation) does, by a form if there is one.
    #[inline(always)]
    pub(super) fn operation_by_form(&mut self, forms: &mut Forms) -> Result<InstData> {
        if forms.passed_over < INSTRUCTIONS_BEFORE_FORMS {
            forms.passed_over += 1;
            return self.operation();
        }
        let Some(spelled) = self.parser.text.spell(&mut forms.spelling) else {
            return self.operation();
        };
        let Some(form) = forms.find(spelled.hash) else {
            return self.new_form(forms, spelled);
        };
        let gaps = forms.spelling.gaps();
        for &operand in part(&forms.operands, &form.operands) {
            let value = match operand {
                Operand::Constant(value) => value,
                Operand::Local(gap, ty) => self.local_in(gaps[usize::from(gap)], ty)?,
            };
            self.operands.push(value);
        }
        self.parser.text.move_to_line_end(spelled.end);
        Ok(form.data)
    }

    #[inline(never)]
    fn new_form(&mut self, forms: &mut Forms, spelled: Spelled) -> Result<InstData> {
        let data = self.operation()?;
        let mut after = self.parser.text;
        after.move_to_line_end(spelled.end);
        let gaps = forms.spelling.gaps();
        // A pad's operands are not in the order in which they are read, and metadata has wrappers.
        if after.offset != self.parser.text.offset
            || self.local_offsets.len() != gaps.len()
            || data.opcode.is_exception_pad()
            || self.types.contains(&Type::METADATA)
        {
            return Ok(data);
        }
        let mut offsets = self.local_offsets.iter();
        let operand = |(&value, &ty): (&Value, &Type)| {
            if value.as_const().is_some() {
                return Some(Operand::Constant(value));
            }
            let offset = *offsets.next()?;
            let gap = gaps.iter().position(|gap| gap.offset == offset)?;
            Some(Operand::Local(gap as u8, ty))
        };
        let typed = self.operands.iter().zip(&*self.types);
        let operands: Option<smallvec::SmallVec<[_; 8]>> = typed.map(operand).collect();
        if let Some(operands) = operands {
            forms.add(spelled.hash, data, &operands);
        }
        Ok(data)
    }
}
