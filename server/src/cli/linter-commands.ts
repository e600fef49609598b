/** All that needs the linter. It is a bundle of its own, loaded only by the commands that use it. */
export { lint } from './lint/command';
export { linkToWorkspace } from './link';
export { plan } from './plan';
export { rules } from './rules';
