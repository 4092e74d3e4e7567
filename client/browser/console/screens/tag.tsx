import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Room } from '../../../../shared/room/room.js';
import { strayTagTest } from '../../../../shared/room/stray-tags.js';
import { get } from '../api.js';
import { useRepeat } from '../hooks.js';
import { ExchangeCard, ImportButton } from '../room/exchange.js';
import { type LivePlayers, playersLayer, surfacesLayer, tagsLayer } from '../room/layers.js';
import { coverageMap } from '../room/paint.js';
import { Legend, RoomStage, useDevicesLayer } from '../room/room-stage.js';
import type { Layer, RoomHit } from '../room/room-view.js';
import { type Draft, TagEditor } from '../room/tag-editor.js';
import { firstBoxOf, placedAt, TAG_KINDS, type TagKind } from '../room/tag-kinds.js';
import { SurfaceCard, TagList } from '../room/tag-lists.js';
import { UprightCard } from '../room/upright-card.js';
import { model, overview, post } from '../state.js';
import { Button, NextLink } from '../ui/button.js';
import { Segments } from '../ui/fields.js';
import { announce } from '../ui/notices.js';
import { Card, Empty, Screen } from '../ui/parts.js';
import { sentenceCase } from '../words.js';

const TITLE = 'Tag the room';
const PLAYERS_MS = 120;
const LOOKS = { surfaces: 'Surfaces', coverage: 'Coverage' };

export function TagScreen(): VNode {
  const { room } = model.value;
  if (room) return <Tagging room={room} />;
  return (
    <Screen title={TITLE} lead="Tell games what is fragile, and where players must not go.">
      <Empty
        icon="cube"
        title="There is no room yet"
        text="Calibration scans it. You can also import a mesh, a Quest scene, a floor plan or a Toolkit rig."
      >
        <ImportButton />
        <NextLink to="calibrate">Calibrate</NextLink>
      </Empty>
    </Screen>
  );
}

function usePlayersLayer(floorY: number): Layer {
  const [live, setLive] = useState<LivePlayers>({ players: [], touches: [] });
  useRepeat(PLAYERS_MS, async () => {
    const now = await get<LivePlayers>('players');
    if ([now, live].some(({ players, touches }) => players.length + touches.length > 0)) setLive(now);
  });
  return useMemo(() => playersLayer(live, floorY), [live, floorY]);
}

function Tagging({ room }: { room: Room }): VNode {
  const { rig } = model.value;
  const { undo } = overview();
  const [look, setLook] = useState<keyof typeof LOOKS>('surfaces');
  const [chosenId, choose] = useState<string | null>(null);
  const [draft, setDraft] = useState<Draft | null>(null);
  const chosen = room.surfaces.find(({ id }) => id === chosenId);
  // In another room, the same id is another surface.
  useEffect(() => choose(null), [room.surfaces.map(({ areaM2 }) => areaM2).join()]);
  const warningOf = useMemo(() => strayTagTest(room), [room]);
  const floorY = room.plan.rooms[0]?.floorY ?? 0;
  const replaced = draft?.replace?.index;
  const coverage = useMemo(() => (look === 'coverage' && rig ? coverageMap(room, rig) : null), [room, rig, look]);
  const layers = {
    coverage,
    devices: useDevicesLayer(),
    players: usePlayersLayer(floorY),
    surfaces: useMemo(() => surfacesLayer(room, draft ? null : chosenId), [room, chosenId, !draft]),
    tags: useMemo(() => tagsLayer(room.tags.filter((_, i) => i !== replaced)), [room, replaced]),
    draft: useMemo(() => draft && tagsLayer([draft.tag], true), [draft]),
  };

  const tap = (hit: RoomHit | null): void => {
    if (!draft) choose(room.surfaces[hit?.surface ?? -1]?.id ?? null);
    else if (hit) setDraft({ ...draft, tag: placedAt(draft.tag, hit.point.toArray(), hit.normal.toArray(), floorY) });
  };
  /** A chosen surface shapes one tag, and no later one. */
  const begin = (kind: TagKind): void => {
    setDraft({ tag: firstBoxOf(kind, room, chosen, floorY) });
    choose(null);
  };
  const isDoubtful = rig?.up === 'doubtful';
  const upright = <UprightCard chosen={chosen} isDoubtful={isDoubtful} />;
  const finish = async (): Promise<void> => {
    await post('setup', { step: 'tag' });
    location.hash = 'play';
  };

  return (
    <Screen
      fills
      title={TITLE}
      lead={
        draft
          ? 'Tap the room to put the box there, fit its size, and save it.'
          : 'Mark what is fragile, and where players must not go. Tap a surface to relabel it.'
      }
      actions={
        <>
          <Button
            icon="undo"
            label={undo ? `Undo ${undo}` : 'Undo'}
            disabled={!undo || Boolean(draft)}
            onPress={() => post('room/undo').then(() => announce(`Undid ${undo}.`))}
          >
            Undo
          </Button>
          <Button icon="tick" look={draft ? undefined : 'primary'} disabled={Boolean(draft)} onPress={finish}>
            Done tagging
          </Button>
        </>
      }
    >
      <div class="split">
        <RoomStage room={room} inColor={!coverage} layers={layers} onTap={tap}>
          {rig && <Segments label="Show" options={LOOKS} value={look} onChange={setLook} />}
          {coverage && <Legend entries={coverage.legend} />}
        </RoomStage>
        <div class="side">
          {draft ? (
            <TagEditor draft={draft} warning={warningOf(draft.tag)} onChange={setDraft} />
          ) : (
            <>
              {isDoubtful && upright}
              <Card title="Mark">
                {chosen && (
                  <p class="subtitle">
                    The box starts at the chosen {chosen.label === 'other' ? 'surface' : chosen.label}.
                  </p>
                )}
                <div class="row stretched">
                  {TAG_KINDS.map((kind) => (
                    <Button key={kind.name} icon={kind.icon} onPress={() => begin(kind)}>
                      {sentenceCase(kind.name)}
                    </Button>
                  ))}
                </div>
                <TagList tags={room.tags} isStray={warningOf} onEdit={setDraft} />
              </Card>
              <SurfaceCard room={room} chosen={chosen} onChoose={choose} />
              {!isDoubtful && upright}
              <ExchangeCard />
            </>
          )}
        </div>
      </div>
    </Screen>
  );
}
