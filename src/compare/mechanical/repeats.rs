//! Which replacements are repeats, and where their old forms still stand.

use std::cmp::Reverse;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::atoms::{is_word_character, pieces};
use super::proof::{Forms, Proof};

const MIN_PLACES: usize = 4;

/// Repeats are named by their index, and files by theirs.
pub struct Repeats {
    /// The most frequent comes first.
    rules: Vec<Rule>,
    by_old_form: FxHashMap<Vec<u8>, usize>,
    /// By the first word or mark of their old form.
    by_first_piece: FxHashMap<Vec<u8>, Vec<usize>>,
}

struct Rule {
    forms: Forms,
    places: usize,
    files: FxHashSet<usize>,
}

impl Repeats {
    /// Each proof comes with the file that has its new lines.
    pub fn among(proofs: &[(usize, &Proof)]) -> Repeats {
        let mut places = FxHashMap::<&Forms, FxHashSet<(usize, usize)>>::default();
        for &(file, proof) in proofs {
            for replacement in &proof.replacements {
                let place = (file, replacement.offset);
                places.entry(&replacement.forms).or_default().insert(place);
            }
        }
        let mut rules = Vec::new();
        for (forms, places) in places.into_iter().filter(|it| it.1.len() >= MIN_PLACES) {
            rules.push(Rule {
                forms: forms.clone(),
                places: places.len(),
                files: places.into_iter().map(|(file, _)| file).collect(),
            });
        }
        rules.sort_by(|a, b| (Reverse(a.places), &a.forms).cmp(&(Reverse(b.places), &b.forms)));
        // An old form has one new form. Any other is an exception, and must stand out.
        let mut old_forms = FxHashSet::default();
        rules.retain(|rule| old_forms.insert(rule.forms.old.clone()));

        // Nor is it a rule if the changed lines break it more often than they follow it.
        let candidates = Repeats::new(rules);
        let mut exceptions = vec![0; candidates.rules.len()];
        for &(file, proof) in proofs {
            for repeat in candidates.broken_by(file, proof) {
                exceptions[repeat] += 1;
            }
        }
        let rules = candidates.rules.into_iter().zip(exceptions);
        let followed = rules.filter(|(rule, exceptions)| rule.places > *exceptions);
        Repeats::new(followed.map(|(rule, _)| rule).collect())
    }

    fn new(rules: Vec<Rule>) -> Repeats {
        let mut by_old_form = FxHashMap::default();
        let mut by_first_piece = FxHashMap::<_, Vec<_>>::default();
        for (repeat, rule) in rules.iter().enumerate() {
            let old = &rule.forms.old;
            by_old_form.insert(old.clone(), repeat);
            if let Some(piece) = pieces(old).next() {
                let piece = old[piece].to_vec();
                by_first_piece.entry(piece).or_default().push(repeat);
            }
        }
        Repeats {
            rules,
            by_old_form,
            by_first_piece,
        }
    }

    pub fn forms(&self, repeat: usize) -> &Forms {
        &self.rules[repeat].forms
    }

    /// The repeats that a proof needs. `None` unless applying them all gives its new lines.
    pub fn needed_by(&self, file: usize, proof: &Proof) -> Option<Vec<usize>> {
        let mut needed = Vec::new();
        for replacement in &proof.replacements {
            let repeat = *self.by_old_form.get(&replacement.forms.old)?;
            if *self.forms(repeat) != replacement.forms {
                return None;
            }
            needed.push(repeat);
        }
        needed.sort_unstable();
        needed.dedup();
        self.broken_by(file, proof).is_empty().then_some(needed)
    }

    /// The repeat of each old form that `text` has.
    pub fn old_forms_in(&self, text: &[u8]) -> Vec<usize> {
        let mut found = Vec::new();
        if self.rules.is_empty() {
            return found;
        }
        for piece in pieces(text) {
            let offset = piece.start;
            for &repeat in self.by_first_piece.get(&text[piece]).into_iter().flatten() {
                if has_old_form_at(text, offset, self.forms(repeat)) {
                    found.push(repeat);
                }
            }
        }
        found
    }

    /// The repeats whose old form was left in a proof's lines. Lines that were only moved or laid
    /// out anew are held to the repeats of their own file.
    fn broken_by(&self, file: usize, proof: &Proof) -> Vec<usize> {
        let applies = |repeat: &usize| {
            !proof.replacements.is_empty() || self.rules[*repeat].files.contains(&file)
        };
        let found = self.old_forms_in(&proof.kept).into_iter();
        found.filter(applies).collect()
    }
}

/// The old form does not count as the start of a longer word, or as a part of the new form.
fn has_old_form_at(text: &[u8], offset: usize, forms: &Forms) -> bool {
    let is_in_word = |character: Option<char>| character.is_some_and(is_word_character);
    let has_at = |offset: usize, form: &[u8]| {
        let rest = text[offset..].strip_prefix(form);
        let splits_word = |start: &[u8], end: &[u8]| {
            is_in_word(start.chars().next_back()) && is_in_word(end.chars().next())
        };
        rest.is_some_and(|rest| !splits_word(form, rest) && !splits_word(&text[..offset], form))
    };
    let mut new_starts = forms.new.find_iter(&forms.old);
    has_at(offset, &forms.old)
        && !new_starts.any(|inner| inner <= offset && has_at(offset - inner, &forms.new))
}
