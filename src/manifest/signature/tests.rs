use super::*;
use crate::diagnostics::Sources;

/// The signature in its usual spelling, or the error and the text that it points at.
fn read(text: &str) -> Result<String, (String, String)> {
    let literal = format!("\"{text}\"");
    let mut sources = Sources::new("");
    let file = sources.add("pycc.toml".to_owned(), literal.clone());
    let signature = parse(text, Span::new(file, 0..literal.len()), &literal).map_err(|error| {
        let culprit = sources.snippet(error.labels[0].span);
        (error.message, culprit.to_owned())
    })?;
    let params: Vec<_> = signature.params.iter().map(Type::to_string).collect();
    let result = signature.result.map(|result| match result {
        Type::Optional(_) => format!("({result})"),
        _ => result.to_string(),
    });
    Ok(format!(
        "{}({})",
        result.unwrap_or_default(),
        params.join(", ")
    ))
}

#[test]
fn spellings() {
    for (text, usual) in [
        ("f8(f8, i4)", "f8(f8, i4)"),
        (
            " float64( boolean,\n double, intp, uint8, ) ",
            "f8(b1, f8, i8, u1)",
        ),
        ("float(int, bool, complex)", "f8(i8, b1, c16)"),
        ("void()", "none()"),
        ("None(none)", "none(none)"),
        ("()", "()"),
        ("(f8)", "(f8)"),
        ("(f8[:],)", "(f8[:])"),
        ("f8, i8", "(f8, i8)"),
        (
            "f4[:,::1](f4[::1, :], c8[::1], b1[:, :])",
            "f4[:, ::1](f4[::1, :], c8[::1], b1[:, :])",
        ),
        (
            "types.Array(types.f8, 2, 'F')(numba.types.int32)",
            "f8[::1, :](i4)",
        ),
        (
            "Array(f8, 1, 'F'), Array(f8, 0, 'A')",
            "(f8[::1], Array(f8, 0, 'C'))",
        ),
        (
            "Array(dtype=u1, ndim=2, layout='A', readonly=True)",
            "(u1[:, :])",
        ),
        (
            "UniTuple(i8, 2)(Tuple((f8, f4[:])))",
            "tuple[i8, i8](tuple[f8, f4[:]])",
        ),
        (
            "tuple[int, tuple[float]](Tuple([u2]), tuple[()])",
            "tuple[i8, tuple[f8]](tuple[u2], tuple[])",
        ),
        ("optional(f8)(Optional[str])", "(f8 | None)(str | None)"),
        (
            "f8 | None(None | bytes, Union[i8, None])",
            "(f8 | None)(bytes | None, i8 | None)",
        ),
        ("optional(optional(unicode_type))", "(str | None)"),
        (
            "List(i8, reflected=True)(ListType(List[f8[:]]), types.Set(i4))",
            "list[i8](list[list[f8[:]]], set[i4])",
        ),
        (
            "DictType(string, Point)(typing.Dict[int, 'list[np.float32]'])",
            "dict[str, Point](dict[i8, list[f4]])",
        ),
        (
            "Iterator[int](Annotated[np.ndarray, 'f8[:]'])",
            "Iterator[i8](f8[:])",
        ),
    ] {
        assert_eq!(read(text).as_deref(), Ok(usual), "{text}");
    }
}

#[test]
fn errors_point_into_the_string() {
    for (text, message, culprit) in [
        ("f8(Arary(f8, 1, 'C'))", "unknown type `Arary`", "Arary"),
        (
            "f8(f8[:, ::1, :])",
            "only the first or the last",
            "f8[:, ::1, :]",
        ),
        ("f8(f8[3])", "an axis is written", "3"),
        ("f8(f8[::2])", "an axis is written", "::2"),
        ("f8(f8[:][:])", "expected a number type", "f8[:]"),
        ("f8(void[:])", "expected a number type", "void"),
        ("f8(f8)(f8)", "expected `Array`", "f8"),
        ("(f8, f8)(f8)", "expected a type", "(f8, f8)"),
        ("f8(x=f8)", "without names", "x=f8"),
        ("f8(f8 f8)", "invalid signature", "f8"),
        ("f8(Array(f8, 2))", "(dtype, ndim, layout)", "(f8, 2)"),
        (
            "(Array(f8, 2, 'C', aligned=False))",
            "the arguments",
            "(f8, 2, 'C', aligned=False)",
        ),
        ("f8(Array(f8, 2, 'K'))", "the layout", "'K'"),
        ("(Array(f8, 33, 'C'))", "at most 32", "Array(f8, 33, 'C')"),
        ("(UniTuple(f8, -1))", "whole number", "-1"),
        (
            "UniTuple(UniTuple(f8, 40), 40)",
            "at most 1024",
            "UniTuple(UniTuple(f8, 40), 40)",
        ),
        ("(tuple[f8, i8, ...])", "of one type", "..."),
        ("f8(f8 | i8)", "only with `None`", "f8 | i8"),
        ("f8(list)", "needs the types", "list"),
        ("f8(dict[int])", "takes 2 types", "dict[int]"),
        ("(set[list[int]])", "cannot be hashed", "list[int]"),
        ("(DictType(f8[:], i8))", "cannot be hashed", "f8[:]"),
        ("(list['f8 f8'])", "invalid signature", "f8"),
        ("(NDArray[f8])", "how many axes", "NDArray[f8]"),
        ("f2(f2)", "half-precision", "f2"),
    ] {
        let (got, at) = read(text).unwrap_err();
        assert!(got.contains(message), "{text}: {got}");
        assert_eq!(at, culprit, "{text}");
    }
}

#[test]
fn every_cut_of_a_signature_is_parsed_or_refused_in_place() {
    let text = "Tuple((f8[:, ::1], é))(Array(f8, 2, 'C'), UniTuple(i8, 2), tuple[int, None])";
    let cuts: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
    for (index, &start) in cuts.iter().enumerate() {
        for &end in &cuts[index..] {
            let rest = format!("{}{}", &text[..start], &text[end..]);
            if let Err((_, culprit)) = read(&rest) {
                assert!(format!("\"{rest}\"").contains(&culprit));
            }
        }
    }
}
