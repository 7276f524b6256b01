use proc_macro::TokenStream;

#[proc_macro]
pub fn six(_: TokenStream) -> TokenStream {
    shapes::area(2, 3).to_string().parse().unwrap()
}
