//! The words of the open sets that LLVM 13 to 22 know, and the version that introduced each.
//! Other words are read and printed too, with a warning.

/// The first LLVM that knows a specialised metadata node.
pub(super) fn node_kind_since(name: &[u8]) -> Option<u32> {
    Some(match name {
        b"DILocation"
        | b"DIExpression"
        | b"DIGlobalVariableExpression"
        | b"GenericDINode"
        | b"DISubrange"
        | b"DIEnumerator"
        | b"DIBasicType"
        | b"DIDerivedType"
        | b"DICompositeType"
        | b"DISubroutineType"
        | b"DIFile"
        | b"DICompileUnit"
        | b"DISubprogram"
        | b"DILexicalBlock"
        | b"DILexicalBlockFile"
        | b"DINamespace"
        | b"DIModule"
        | b"DITemplateTypeParameter"
        | b"DITemplateValueParameter"
        | b"DIGlobalVariable"
        | b"DILocalVariable"
        | b"DILabel"
        | b"DIObjCProperty"
        | b"DIImportedEntity"
        | b"DIMacro"
        | b"DIMacroFile"
        | b"DICommonBlock"
        | b"DIStringType"
        | b"DIGenericSubrange"
        | b"DIArgList" => 13,
        b"DIAssignID" => 16,
        b"DISubrangeType" | b"DIFixedPointType" => 21,
        _ => return None,
    })
}

/// Whether a specialised node's field holds any metadata, so that a string in it is `!"text"`.
pub(super) fn field_holds_metadata(kind: &[u8], field: &[u8]) -> bool {
    match field {
        b"value" => kind != b"DIMacro",
        b"scope" | b"type" | b"baseType" | b"extraData" | b"entity" | b"containingType"
        | b"vtableHolder" | b"elements" | b"templateParams" | b"operands" | b"declaration"
        | b"file" | b"types" | b"unit" | b"discriminator" | b"specification" | b"annotations"
        | b"var" | b"expr" | b"inlinedAt" | b"retainedNodes" | b"thrownTypes" => true,
        _ => false,
    }
}
