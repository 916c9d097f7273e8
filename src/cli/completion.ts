import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { isSlug } from '../goal/slug.ts';
import { findRoot, hasGoalFile, namesInGoals } from '../workspace/project.ts';

// Each script hands the words before the cursor back to goalseal, so there is one set of rules for all shells.
export const SCRIPTS = {
  bash: `_goalseal() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    [[ $word == "\${COMP_WORDS[COMP_CWORD]}"* ]] && COMPREPLY+=("$word")
  done < <(goalseal completion bash --after -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}")
}
complete -o default -F _goalseal goalseal`,
  zsh: `_goalseal() {
  compadd -- \${(f)"$(goalseal completion zsh --after -- "\${(@)words[2,CURRENT-1]}")"} || _files
}
compdef _goalseal goalseal`,
  fish: "complete -c goalseal -a '(goalseal completion fish --after -- (commandline -opc)[2..])'",
};

/** What may follow `words`: commands, flags, a flag's choices, or the project's goals. */
export function completionsAfter(program: CommandUnknownOpts, words: readonly string[], cwd: string): string[] {
  const command = words.reduce(
    (parent, word) => parent.commands.find((child) => child.name() === word) ?? parent,
    program,
  );
  const valued = command.options.find(({ long, required }) => required && long === words.at(-1));
  if (valued) return valued.argChoices ?? [];
  const [first] = command.registeredArguments;
  const root = findRoot(cwd, () => false);
  const slugs =
    first?.name() === 'slug' ? namesInGoals(root).filter((name) => isSlug(name) && hasGoalFile(root, name)) : [];
  const flags = [...command.options, ...program.options].flatMap(({ long }) => long ?? []);
  return [...command.commands.map((child) => child.name()), ...(first?.argChoices ?? []), ...slugs, ...new Set(flags)];
}
