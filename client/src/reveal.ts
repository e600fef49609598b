import { Position, Range, TabInputText, Uri, ViewColumn, commands, window } from 'vscode';

/** Follows a link of the form `URI#L12,3`, in the group that already has the document if there is one. */
export async function reveal(link: string): Promise<void> {
  const [, target, line, column] = /^(.*)#L(\d+),(\d+)$/.exec(link) ?? [];
  if (!target) throw new Error(`"${link}" is not a link to a line.`);
  const uri = Uri.parse(target);
  const position = new Position(Number(line) - 1, Number(column) - 1);
  // Unlike showTextDocument, this also opens files too large to be shared with extensions.
  await commands.executeCommand('vscode.open', uri, {
    viewColumn: columnOf(uri) ?? ViewColumn.One,
    selection: new Range(position, position),
    preview: false,
  });
}

function columnOf(uri: Uri): ViewColumn | undefined {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  const tab = tabs.find(
    ({ input }) => input instanceof TabInputText && input.uri.toString() === uri.toString(),
  );
  return tab?.group.viewColumn;
}
