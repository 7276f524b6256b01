use proc_macro::TokenStream;

#[proc_macro]
pub fn six(_: TokenStream) -> TokenStream {
    itoa::Buffer::new().format(6).parse().unwrap()
}
