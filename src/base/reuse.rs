//! Cloning into an old value without allocating, which `#[derive(Clone)]` doesn't do.

/// Implements `Clone` with a field-by-field `clone_from`. A proof copies millions of states.
macro_rules! clone_reusing_buffers {
    ($type:ident { $($field:ident),* $(,)? }) => {
        impl Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)*
            }
        }
    };
}
