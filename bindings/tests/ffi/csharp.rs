//! Writes the C# declarations from the same parsed Rust as the header.
//!
//! `csbindgen` would need unsafe code, which the package does without. Here a `const` pointer is
//! an array, so that it can be null, and so is `rows`. Any other pointer is an `out` parameter.

use cbindgen::Bindings;
use cbindgen::ir::{
    Constant, Documentation, Function, IntKind, ItemContainer, Literal, PrimitiveType, Struct, Type,
};

/// The groups of constants that are an enum in C#: their prefix, its name and its summary.
const GROUPS: [(&str, &str, &str); 2] = [
    ("AGGRO_STATUS_", "Status", "How an action of the game's own has ended."),
    ("AGGRO_FLOW_", "Flow", "The phase that a fight is in."),
];

pub(super) fn generate(bindings: &Bindings) -> String {
    let (mut enums, mut members) = (String::new(), String::new());
    for item in &bindings.items {
        match item {
            ItemContainer::Enum(item) => {
                let name = item.path.name();
                let prefix = if name == "AggroResult" { "Aggro" } else { name.trim_end_matches("Kind") };
                let variants = item.variants.iter().map(|variant| {
                    let value = variant.discriminant.as_ref().expect("each variant has its number");
                    enum_member(&pascal_case(&variant.name)[prefix.len()..], value, &variant.documentation)
                });
                enums += &enumeration(type_name(name), &sentences(&item.documentation), variants);
            }
            ItemContainer::Struct(item) => members += &structure(item),
            _ => {}
        }
    }
    let is_in = |constant: &Constant, prefix: &str| constant.export_name.starts_with(prefix);
    for (prefix, name, summary) in GROUPS {
        let constants = bindings.constants.iter().filter(|constant| is_in(constant, prefix));
        let variants = constants.map(|constant| {
            let name = pascal_case(&constant.export_name[prefix.len()..]);
            enum_member(&name, &constant.value, &constant.documentation)
        });
        enums += &enumeration(name, summary, variants);
    }
    for constant in &bindings.constants {
        if !GROUPS.iter().any(|(prefix, ..)| is_in(constant, prefix)) {
            let (kind, name) =
                (value_type(&constant.ty), pascal_case(&constant.export_name["AGGRO_".len()..]));
            members += &format!("        public const {kind} {name} = {};\n\n", number(&constant.value));
        }
    }
    members.extend(bindings.functions.iter().map(function));
    let warning = bindings.config.autogen_warning.as_deref().unwrap_or_default();
    format!(
        "{warning}\n\nusing System;\nusing System.Runtime.InteropServices;\n\nnamespace Aggro\n{{\n\
         {enums}    static partial class Native\n    {{\n{members}    }}\n}}\n"
    )
}

fn enumeration(name: &str, summary: &str, members: impl Iterator<Item = String>) -> String {
    let members: String = members.collect();
    format!("    /// <summary>{summary}</summary>\n    public enum {name}\n    {{\n{members}    }}\n\n")
}

fn enum_member(name: &str, value: &Literal, documentation: &Documentation) -> String {
    format!(
        "        /// <summary>{}</summary>\n        {name} = {},\n",
        sentences(documentation),
        number(value)
    )
}

/// An array becomes numbered fields, since a fixed one would need unsafe code.
fn structure(item: &Struct) -> String {
    let fields = item.fields.iter().map(|field| {
        let name = pascal_case(&field.name);
        let Type::Array(element, length) = &field.ty else {
            return format!("public {} {name}; ", value_type(&field.ty));
        };
        let length: u32 = length.as_str().parse().expect("an array's length is a number");
        let names: Vec<_> = (0..length).map(|index| format!("{name}{index}")).collect();
        format!("public {} {}; ", value_type(element), names.join(", "))
    });
    let (name, fields) = (type_name(item.path.name()), fields.collect::<String>());
    format!("        [StructLayout(LayoutKind.Sequential)]\n        public struct {name} {{ {fields}}}\n\n")
}

fn function(item: &Function) -> String {
    let parameters = item.args.iter().map(|argument| {
        let name = argument.name.as_deref().expect("each parameter has a name");
        match &argument.ty {
            Type::Ptr { ty, is_const: true, .. } => format!("{}[] {name}", value_type(ty)),
            Type::Ptr { ty, .. } if name == "rows" => format!("[Out] {}[] {name}", value_type(ty)),
            Type::Ptr { ty, .. } => format!("out {} {name}", value_type(ty)),
            other => format!("{} {name}", value_type(other)),
        }
    });
    format!(
        "        [DllImport(Library, CallingConvention = C)] public static extern {} {}({});\n",
        value_type(&item.ret),
        item.path.name(),
        parameters.collect::<Vec<_>>().join(", "),
    )
}

/// Ids are signed in C#, as Unity's are. A `bool` is a byte, which the marshaller does not widen.
fn value_type(kind: &Type) -> &str {
    match kind {
        Type::Ptr { .. } => "IntPtr",
        Type::Path(path) => type_name(path.name()),
        Type::Primitive(PrimitiveType::Double) => "double",
        Type::Primitive(PrimitiveType::Integer { kind: IntKind::B64, .. }) => "long",
        Type::Primitive(PrimitiveType::Integer { kind: IntKind::B32, .. }) => "int",
        Type::Primitive(
            PrimitiveType::Bool | PrimitiveType::Char | PrimitiveType::Integer { kind: IntKind::B8, .. },
        ) => "byte",
        other => panic!("C# has no type for {other:?} yet"),
    }
}

fn type_name(rust: &str) -> &str {
    match rust {
        "AggroResult" => "ErrorCode",
        "AggroGame" | "AggroBuilder" => "long",
        _ => rust.trim_start_matches("Aggro"),
    }
}

fn number(value: &Literal) -> &str {
    let Literal::Expr(number) = value else { panic!("{value:?} is not a plain number") };
    number
}

/// A comment on one line, with each name in backticks as C# spells it.
fn sentences(documentation: &Documentation) -> String {
    let text = documentation.doc_comment.concat();
    let parts = text.trim().split('`').enumerate().map(|(place, part)| match place % 2 {
        0 => part.replace("NULL", "null"),
        _ => format!("<c>{}</c>", pascal_case(part.trim_start_matches("aggro_"))),
    });
    parts.collect()
}

fn pascal_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..].to_lowercase()).collect()
}
