import { ROOT, UNKNOWN } from '../shell/call.ts';

interface Rule {
  needs: string[];
  recipe: string[];
}

const ASSIGNMENT = /^(?:(?:export|override)\s+)*([\w.-]+)\s*(\?|\+|!|:{1,3})?=\s*(.*)$/;
const REFERENCE = /\$(?:\(([^()$]*)\)|\{([^{}$]*)\}|([@<^]))/g;
const ESCAPED_DOLLAR = '\u0002';
const MOST_NESTING = 12;
const LONGEST_EXPANSION = 100_000;

/** Rules and variables, read without running anything. Both sides of a conditional count. */
export class Makefile {
  readonly rules = new Map<string, Rule>();
  private readonly variables: Map<string, string>;
  private readonly overrides: Map<string, string>;

  constructor(folder: string, overrides: Map<string, string>) {
    const here = `${ROOT}/${folder}`;
    this.variables = new Map(Object.entries({ MAKE: 'make', CURDIR: here, PWD: here, CC: 'cc', CXX: 'g++', RM: 'rm' }));
    this.overrides = overrides;
  }

  get defaultGoal(): string | undefined {
    return this.variables.get('.DEFAULT_GOAL') ?? [...this.rules.keys()].find((name) => !/^\.[^/]*$|%/.test(name));
  }

  async read(text: string, include: (name: string) => Promise<void>): Promise<void> {
    let open: Rule[] = [];
    for (const line of text
      .replace(/\\\n\s*/g, ' ')
      .replace(/^define\b[\s\S]*?(?:^endef\b|$(?![\s\S]))/gm, '')
      .split('\n')) {
      if (line.startsWith('\t') && open.length > 0) {
        for (const rule of open) rule.recipe.push(line);
        continue;
      }
      const statement = line.replace(/#.*/, '').trim();
      const [, name, operator, value = ''] = statement.match(ASSIGNMENT) ?? [];
      const [, included] = statement.match(/^[-s]?include\s+(.*)/) ?? [];
      if (name) this.assign(name, operator, value);
      else if (included) for (const file of wordsIn(this.expand(included))) await include(file);
      else if (statement.includes(':') && !/^if/.test(statement)) open = this.addRules(this.expand(statement));
    }
  }

  /** Functions such as `$(shell …)` and `$(wildcard …)` give UNKNOWN. */
  expand(text: string, automatic: Record<string, string> = {}): string {
    let room = LONGEST_EXPANSION;
    const lookUp = (_all: string, round?: string, curly?: string, sign = ''): string => {
      const name = round ?? curly ?? sign;
      const known = sign ? automatic[name] : (this.overrides.get(name) ?? this.variables.get(name));
      const value = known ?? (/^\w+$/.test(name) ? '' : UNKNOWN);
      room -= value.length;
      return room < 0 ? UNKNOWN : value;
    };
    let expanded = text;
    for (let depth = 0; depth < MOST_NESTING && expanded.includes('$'); depth++) {
      expanded = expanded.replaceAll('$$', ESCAPED_DOLLAR).replace(REFERENCE, lookUp);
    }
    return expanded.replace(REFERENCE, UNKNOWN).replaceAll(ESCAPED_DOLLAR, () => '$');
  }

  private assign(name: string, operator: string | undefined, value: string): void {
    const before = this.variables.get(name);
    if (operator === '+') this.variables.set(name, `${before ?? ''} ${value}`);
    else if (operator === '!') this.variables.set(name, UNKNOWN);
    else if (operator?.startsWith(':'))
      this.variables.set(
        name,
        this.expand(value).replaceAll('$', () => '$$'),
      );
    else if (operator !== '?' || before === undefined) this.variables.set(name, value);
  }

  private addRules(statement: string): Rule[] {
    const [, targets = '', needs = '', recipe] = statement.match(/^([^:]*):+([^;]*)(?:;(.*))?$/) ?? [];
    return wordsIn(targets).map((target) => {
      const rule = this.rules.get(target) ?? { needs: [], recipe: [] };
      if (!needs.includes('=')) rule.needs.push(...wordsIn(needs));
      if (recipe) rule.recipe.push(recipe);
      this.rules.set(target, rule);
      return rule;
    });
  }
}

function wordsIn(text: string): string[] {
  return text.match(/[^\s|]+/g) ?? [];
}
