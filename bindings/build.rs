//! Google Play refuses a library whose segments are not aligned to 16 KB pages, and the NDKs that come
//! with Unity align them to 4 KB. Linux gets the same alignment, which lets CI see that it is applied.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if matches!(std::env::var("CARGO_CFG_TARGET_OS").as_deref(), Ok("android" | "linux")) {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,max-page-size=16384");
    }
}
