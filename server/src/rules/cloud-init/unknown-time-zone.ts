import { TIME_ZONES } from '../../facts/time-zones.generated';
import { nearMisses } from '../../model/keys/near-miss';
import { changeValueTo } from '../../recipes/change-to';
import { isStandIn } from '../../syntax/template/stand-ins';
import { get, placeOf, stringAt } from '../../syntax/yaml/read';
import type { Rule } from '../rule';

/** A zone that is newer than the table has such a name. */
const LIKE_A_ZONE =
  /^(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific)(?:\/[A-Z][\w-]+)+$/;
/** It names what belongs there, or has a mark that no zone has. */
const NAMES_A_ZONE = /[${%]|^[A-Z]{6,}$|[Tt]ime[Zz]one|^(?:Area|Region|Continent)\/|\/City$/;

export const unknownTimeZone: Rule = {
  id: 'cloud-init/unknown-time-zone',
  severity: 'error',
  docs: {
    summary: '`timezone` names no time zone.',
    why:
      'The value is the name of a file in `/usr/share/zoneinfo`, so case counts, and most abbreviations and offsets ' +
      "do not exist. The module fails and the node keeps the image's zone. A well-formed name that is near no known " +
      'one gets a warning, since it may be new.',
    sources: ['https://www.iana.org/time-zones'],
    bad: '#cloud-config\ntimezone: Europe/Berln\n',
    good: '#cloud-config\ntimezone: Europe/Berlin\n',
  },
  check: {
    *cloudConfig({ root }) {
      const node = get(root, 'timezone');
      const name = stringAt(node)
        ?.trimEnd()
        .replace(/^(?:\/usr\/share\/zoneinfo\/)?(?:posix\/|right\/)?/, '');
      if (!node || !name || NAMES_A_ZONE.test(name) || isStandIn(name)) return;
      const zones = TIME_ZONES.split(' ');
      if (zones.includes(name)) return;
      const city = (zone: string): string => zone.slice(zone.lastIndexOf('/') + 1).toLowerCase();
      const sameCity = zones.filter((zone) => zone.includes('/') && city(zone) === city(name));
      const isAbbreviation = /^[A-Z]+(?:[-+].*)?$/.test(name);
      const slips = isAbbreviation ? [] : nearMisses(name, zones);
      const near = slips.length > 0 || isAbbreviation ? slips : sameCity;
      yield {
        at: placeOf(node),
        severity: near.length === 0 && LIKE_A_ZONE.test(name) ? 'warning' : 'error',
        message: `There is no time zone "${name}", so the timezone module fails and the image's zone stays.`,
        help:
          near.length > 0
            ? `Did you mean ${near.join(' or ')}?`
            : 'Use a name from "timedatectl list-timezones".',
        fixes: () => near.slice(0, 3).map((zone) => changeValueTo(node, zone)),
      };
    },
  },
};
