//! What the sidecar keeps from one request to the next. All of it can be lost or rebuilt.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// One value of each type, so that a feature keeps its own and `review/` need not know of it.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>>);

impl Memory {
    pub fn get<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut values = lock(&self.0);
        let value = values.entry(TypeId::of::<T>());
        let value = value.or_insert_with(|| Arc::new(T::default())).clone();
        value.downcast().expect("each value is under its own type")
    }
}

/// A request that panics leaves what is kept here usable.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
