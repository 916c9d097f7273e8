import type { Node } from 'web-tree-sitter';
import type { CodeSymbol, SymbolKind } from '../entry.ts';

// The grammars seldom share a node's name, and then they mean the same by it, so one table serves them all.
const NAMED: Record<SymbolKind, string> = {
  function: `function_declaration generator_function_declaration function_signature function_item
    function_signature_item function_definition method singleton_method`,
  method: 'method_declaration',
  class: 'class class_declaration abstract_class_declaration class_definition class_specifier record_declaration',
  interface: 'interface_declaration annotation_type_declaration',
  struct: 'struct_item union_item struct_specifier union_specifier struct_declaration',
  enum: 'enum_declaration enum_item enum_specifier',
  trait: 'trait_item',
  type: 'type_alias_declaration type_item type_spec type_alias alias_declaration delegate_declaration concept_definition',
  module:
    'module internal_module mod_item namespace_definition namespace_declaration file_scoped_namespace_declaration',
  macro: 'macro_definition preproc_def preproc_function_def',
  constant: 'const_item const_spec',
  variable: 'static_item var_spec',
};

/** Nodes that only wrap or group what is at the top level. */
const WRAPPERS = `export_statement ambient_declaration expression_statement lexical_declaration
  variable_declaration decorated_definition if_statement elif_clause else_clause try_statement except_clause
  finally_clause block type_declaration const_declaration var_declaration var_spec_list foreign_mod_item
  declaration_list linkage_specification template_declaration preproc_if preproc_ifdef preproc_else preproc_elif
  preproc_elifdef body_statement ERROR`;

const words = (text: string): string[] => text.split(/\s+/);
const KINDS = new Map(
  Object.entries(NAMED).flatMap(([kind, types]) => words(types).map((type) => [type, kind as SymbolKind])),
);
const IS_WRAPPER = new Set(words(WRAPPERS));

/** After a syntax error, any text can stand where a name should. */
const IS_NAME = /^(?:\S{1,200}|\S*operator .{1,50}|\S*<[\w, *:]+>\S*)$/;

type Declared = [name: Node | null, kind: SymbolKind];

/** What is declared outside any class or function. A namespace or module counts as the top level. */
export function symbolsIn(root: Node): CodeSymbol[] {
  return declaredIn(root).flatMap(([node, kind]) => {
    const name = node?.text;
    if (!node || !name || name === '_' || !IS_NAME.test(name)) return [];
    return { name, kind, line: node.startPosition.row + 1 };
  });
}

function declaredIn(parent: Node | null): Declared[] {
  return parent?.namedChildren.flatMap(declaredBy) ?? [];
}

function declaredBy(node: Node): Declared[] {
  const { type } = node;
  if (IS_WRAPPER.has(type) || (type === 'statement_block' && node.parent?.type === 'ambient_declaration'))
    return declaredIn(node);
  if (type === 'variable_declarator') return assigned(node.childForFieldName('name'), node.childForFieldName('value'));
  if (type.startsWith('assignment')) return assigned(node.childForFieldName('left'), node.childForFieldName('right'));
  if (type === 'type_alias_statement') return [[node.descendantsOfType('identifier')[0] ?? null, 'type']];
  if (type === 'declaration' || type === 'type_definition') return declaredInC(node);
  const kind = KINDS.get(type);
  if (!kind) return [];
  // In C, `struct point` with no body only mentions the type.
  if (type.endsWith('_specifier') && !node.childForFieldName('body')) return [];
  const name = node.childForFieldName('name');
  if (kind === 'module') return [[name, kind], ...declaredIn(node.childForFieldName('body'))];
  if (type.endsWith('_spec'))
    return node.childrenForFieldName('name').flatMap((each): Declared[] => (each.isNamed ? [[each, kind]] : []));
  return name ? [[name, kind]] : type === 'function_definition' ? declaredInC(node) : [];
}

function assigned(target: Node | null, value: Node | null): Declared[] {
  if (!target) return [];
  const { type } = target;
  if (type === 'constant') return [[target, 'constant']];
  if (/pattern/.test(type)) {
    const isPair = type === 'pair_pattern';
    const parts = /assignment/.test(type) ? [target.firstNamedChild] : target.namedChildren.slice(isPair ? -1 : 0);
    return type === 'shorthand_property_identifier_pattern'
      ? [[target, 'variable']]
      : parts.flatMap((part) => assigned(part, null));
  }
  const isExport = type === 'member_expression' && /^(?:module\.)?exports\.\w+$/.test(target.text);
  if (type !== 'identifier' && !isExport) return [];
  const kind = /function|lambda/.test(value?.type ?? '') ? 'function' : value?.type === 'class' ? 'class' : 'variable';
  return [[isExport ? target.lastNamedChild : target, kind]];
}

/** C puts the name at the bottom of a chain of declarators, and can define a type in the same breath. */
function declaredInC(node: Node): Declared[] {
  const type = node.childForFieldName('type');
  const names = node.childrenForFieldName('declarator').map((declarator): Declared => {
    let [name, kind]: [Node, SymbolKind] = [declarator, 'variable'];
    for (
      let inner: Node | null = declarator;
      inner;
      inner = inner.childForFieldName('declarator') ?? inner.lastNamedChild
    ) {
      name = inner;
      const step = inner.type;
      if (!step.endsWith('_declarator')) break;
      if (step === 'function_declarator') kind = 'function';
      else if (step === 'pointer_declarator') kind = 'variable';
    }
    return [name, node.type === 'type_definition' ? 'type' : kind];
  });
  return [...(type ? declaredBy(type) : []), ...names];
}
