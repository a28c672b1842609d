//! Generates the parsers in `grammar/`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    lalrpop::Configuration::new()
        .use_cargo_dir_conventions()
        .set_in_dir("grammar")
        .emit_rerun_directives(true)
        .process()?;
    println!("cargo:rerun-if-changed=grammar");
    Ok(())
}
