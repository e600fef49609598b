// What Bringup adds to the Language Server Protocol. The client imports this file and nothing else.

/** Markdown to show beside the editor. A link to a place is its document's URI with `#L12,3` appended. */
export interface Page {
  title: string;
  markdown: string;
}

export interface ExplainParams {
  /** The document that holds the log. Evidence links point into it. */
  uri: string;
  /** The log, or the selected part of it. Without it the server reads the file at `uri`. */
  text?: string;
  /** The document's line on which `text` starts, counted from 1. */
  firstLine?: number;
}

export interface Explanation extends Page {
  /** The same without links into this machine, for a ticket. */
  portableMarkdown: string;
}

export interface RuleSummary {
  id: string;
  summary: string;
}

export interface WorkspaceReport {
  files: number;
  findings: number;
}

/** Each request's method, parameters and result. */
export interface Requests {
  'bringup/explain': { params: ExplainParams; result: Explanation };
  'bringup/bootOrder': { params: { uri: string }; result: Page };
  'bringup/rules': { params: object; result: RuleSummary[] };
  'bringup/ruleDocumentation': { params: { id: string }; result: Page };
  'bringup/lintWorkspace': { params: { workDoneToken?: string }; result: WorkspaceReport };
}

/** Sent after the server has linted again: whatever was derived from the workspace may be out of date. */
export const DID_LINT = 'bringup/didLint';

export const SOURCE = 'bringup';
export const FIX_ALL_KIND = 'source.fixAll.bringup';

/** The scheme of links to a rule's documentation, as in `bringup-rule:etcd/slow-disk`. */
export const RULE_SCHEME = 'bringup-rule';
