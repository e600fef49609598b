// A first tour: builds the extension, then shows the command line at work on examples/.
import { run } from './lib/run.mjs';

function show(args, allowedStatuses) {
  console.log(`\n$ bringup ${args.join(' ')}\n`);
  run(process.execPath, ['dist/cli.js', ...args], { allowedStatuses });
}

console.log('Building bringup.vsix…');
run('npm', ['run', 'package'], { stdio: 'pipe' });

// The examples hold pitfalls on purpose, so status 1 is the expected one.
show(['lint', 'examples'], [1]);
show(['explain', 'examples/cloud-init-output.log', '--workspace', 'examples'], [0]);

console.log(`
To see the same in VS Code, with quick-fixes:

  code --install-extension bringup.vsix
  code examples

To check your own files from here:

  node dist/cli.js lint PATH
`);
