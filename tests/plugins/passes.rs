//! A short way to write many small passes.

/// Exports a pass with no options for each line, which calls the function at its end. The
/// function passes after `and` are written out.
macro_rules! passes {
    ($($kind:ident $trait:ident($subject:ty) $pass:ident = $name:literal $run:expr;)+ $(=> and $other:ident)*) => {
        $(
            #[derive(serde::Deserialize)]
            struct $pass {}

            impl Pass for $pass {
                const NAME: &str = $name;
                const SUMMARY: &str = "Serves a test";
                const REQUIRED: bool = true;
            }

            impl $trait for $pass {
                fn run(&self, subject: $subject) -> Result {
                    $run(subject);
                    Ok(())
                }
            }
        )+
        export_plugin!($($kind $pass),+ $(, function $other)*);
    };
}
