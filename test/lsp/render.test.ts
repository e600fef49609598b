import assert from 'node:assert/strict';
import { renderMarkdown } from '../../client/src/render';

const linksOf = (markdown: string) =>
  [...renderMarkdown(markdown).matchAll(/href="(.*?)"/g)].map(([, link]) => link);

function commandOf(link: string) {
  const [id, query] = link.slice('command:'.length).split('?');
  return [id, ...JSON.parse(decodeURIComponent(decodeURIComponent(query)))];
}

describe('pages in the editor', () => {
  it('turns links to places and rules into commands', () => {
    const links = linksOf('[a](file:///my%20cluster/a.yaml#L3,5) [b](bringup-rule:etcd/slow-disk)');
    assert.deepEqual(links.map(commandOf), [
      ['bringup.reveal', 'file:///my%20cluster/a.yaml#L3,5'],
      ['bringup.showRule', 'etcd/slow-disk'],
    ]);
  });

  it('gives the mark of a finding its colour', () => {
    assert.match(renderMarkdown('**✖ error** and **bold**'), /<strong class="error">✖ error<.*<strong>bold/);
  });

  it('keeps links to sources', () => {
    assert.deepEqual(linksOf('<https://example.com/a>'), ['https://example.com/a']);
  });

  it('makes no other link, no image and no HTML', () => {
    assert.deepEqual(linksOf('[a](command:bringup.restartServer) [b](other.md) https://example.com'), []);
    assert.doesNotMatch(renderMarkdown('![a](https://example.com/a.png) <b>bold</b>'), /<img|<b>/);
  });
});
