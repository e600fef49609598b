const LINT = `bringup lint [PATH...] [OPTIONS]
  Checks files and folders; the default is the current folder, and - is standard input.
    --format FORMAT        text (default), json, sarif or github
    --fail-on SEVERITY     exit with 1 at error, warning (default) or info
    --fix                  apply the safe fixes
    --unsafe-fixes         with --fix or --diff: the unsafe ones too
    --diff                 print what --fix would change, and change nothing
    --config FILE          use this instead of the nearest .bringup.yaml
    --stdin-filename NAME  check standard input as if it were this file
    --verbose              say what was skipped or unknown, and why
`;

const EXPLAIN = `bringup explain [FILE...] [OPTIONS]
  Names the root cause in the logs of one incident; the default is standard input.
    --format FORMAT        text (default), json or markdown
    --workspace DIR        also point to the lines in this folder that led to it
`;

const PLAN = `bringup plan FILE [OPTIONS]
  Shows what the node will do at boot, in execution order.
    --format FORMAT        text (default), json or markdown
    --config FILE          use this instead of the nearest .bringup.yaml
`;

const RULES = `bringup rules [ID]
  Lists the rules, or explains one. ID may be a pattern such as 'etcd/*'.
`;

const LSP = `bringup lsp [--stdio]
  Runs the language server on standard input and output.
`;

export const USAGE = { lint: LINT, explain: EXPLAIN, plan: PLAN, rules: RULES, lsp: LSP };

export const HELP = `Bringup finds what will go wrong when a Kubernetes node boots, and explains the logs when it has.

${Object.values(USAGE).join('\n')}
bringup --help | --version

Exit status: 0 when done, 1 when lint has a finding at or above --fail-on, 2 for a wrong call,
a bad configuration, or a file that could not be checked or fixed.
`;
