/** The logging settings that the kubelet and kube-proxy share. Source: Kubernetes 1.34. */
import { quantity } from '../kubernetes';
import type { Shape } from '../shape';
import { either, flag, integer, list, object, text, textLike } from '../shape';

export function logging(): Shape {
  const routing = object({ splitStream: flag(), infoBufferSize: quantity() });
  return object(
    {
      format: textLike(['text', 'json'], 'How log lines are written.'),
      verbosity: integer('How much is logged; 0 is the least.'),
      flushFrequency: either([text(), integer()]),
      vmodule: list(object({ filePattern: text(), verbosity: integer() })),
      options: object({ text: routing, json: routing }),
    },
    'The format and detail of the log.',
  );
}
