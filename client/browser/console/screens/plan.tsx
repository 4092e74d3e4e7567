import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { clearance } from '../../../../shared/geometry/polygon.js';
import { assess, surveyOf } from '../../../../shared/planning/assess.js';
import { mapsOf } from '../../../../shared/planning/maps.js';
import type { PlanDraft, UnitPose } from '../../../../shared/planning/planned-rig.js';
import { MAX_UNITS, type PlanRequest, planRequestSchema } from '../../../../shared/planning/request.js';
import { areaOf } from '../../../../shared/room/outlines.js';
import type { PlanRoom, Room } from '../../../../shared/room/room.js';
import { RequestCard } from '../plan/request-card.js';
import { CoverageCard, DetailsCard, UnitCard, UnitList } from '../plan/result-cards.js';
import { mapLayer, unitAlong, unitsLayer } from '../plan/units-layer.js';
import { type DraftLink, useDraft } from '../plan/use-draft.js';
import { levelAt, listenForDrags } from '../room/dragging.js';
import { ImportButton } from '../room/exchange.js';
import { tagsLayer } from '../room/layers.js';
import { Legend, RoomStage } from '../room/room-stage.js';
import type { RoomView } from '../room/room-view.js';
import { model, overview, post } from '../state.js';
import { Button } from '../ui/button.js';
import { Segments } from '../ui/fields.js';
import { Icon } from '../ui/icon.js';
import { announce } from '../ui/notices.js';
import { Card, Empty, Screen } from '../ui/parts.js';

const TITLE = 'Plan';
const LEAD = 'Find out how many units the room needs, and where they hang.';
const MAPS = { coverage: 'Coverage', pixels: 'Pixels', light: 'Light' };
const USUAL_REQUEST = planRequestSchema.parse({});
const DRAG = { stepM: 0.05, fromWallM: 0.15 };
/** A unit's handle, against the side of the room. */
const HANDLE_SHARE = 0.018;

export function PlanScreen(): VNode {
  const { room } = model.value;
  const link = useDraft();
  if (room?.plan.rooms.length && link.isKnown) return <Planning room={room} link={link} />;
  return (
    <Screen title={TITLE} lead={LEAD}>
      {link.isKnown && (
        <Empty
          icon="ruler"
          title={room ? 'The room has no floor to plan over' : 'There is no room to plan yet'}
          text="Import a scan from a phone or a headset, a mesh, a point cloud or a floor plan. No unit is needed."
        >
          <ImportButton />
        </Empty>
      )}
    </Screen>
  );
}

function leadFor({ draft, isSaved }: DraftLink): string {
  if (!draft) return LEAD;
  if (overview().hasRig)
    return 'Drag a unit to see the figures change. This site is calibrated, so a plan is not saved.';
  return `${isSaved ? 'This plan is saved.' : 'This plan is not saved yet.'} Drag a unit to see the figures change.`;
}

const withPose = (draft: PlanDraft, index: number, change: Partial<UnitPose>): PlanDraft => ({
  ...draft,
  poses: draft.poses.with(index, { ...draft.poses[index], ...change }),
});

/** Back to back with the last one, from where it can be dragged. */
function withOneMore(draft: PlanDraft, { outline }: PlanRoom): PlanDraft {
  const last = draft.poses[draft.poses.length - 1];
  const [x, y, z] = last.position;
  const [aheadX, aheadZ] = [-0.5 * Math.sin(last.yaw), -0.5 * Math.cos(last.yaw)];
  const side = clearance(outline, [x - aheadX, z - aheadZ]) > DRAG.fromWallM ? -1 : 1;
  const yaw = last.yaw > 0 ? last.yaw - Math.PI : last.yaw + Math.PI;
  return { ...draft, poses: [...draft.poses, { ...last, position: [x + side * aheadX, y, z + side * aheadZ], yaw }] };
}

function Planning({ room, link }: { room: Room; link: DraftLink }): VNode {
  const { draft, isSaved } = link;
  const [shown, show] = useState<keyof typeof MAPS>('coverage');
  const [chosen, choose] = useState(-1);
  // What this console has typed, until the planner is asked.
  const [typed, setTyped] = useState<Partial<PlanRequest>>({});
  const side = useRef<HTMLDivElement>(null);
  const spaceId = room.plan.rooms.find(({ id }) => id === draft?.request.room)?.id;
  const survey = useMemo(() => surveyOf(room, spaceId), [room, spaceId]);
  const { space } = survey;
  const result = useMemo(() => draft && assess(survey, draft), [survey, draft]);
  const map = mapsOf(draft?.request ?? USUAL_REQUEST)[shown];
  const handleM = HANDLE_SHARE * Math.sqrt(areaOf(space.outline));
  const layers = {
    map: useMemo(() => result && mapLayer(result.spots, map), [result, shown]),
    units: useMemo(() => result && unitsLayer(result.plan.units, chosen, space.floorY, handleM), [result, chosen]),
    tags: useMemo(() => tagsLayer(room.tags.filter(({ source }) => !source)), [room]),
  };

  const newest = useRef({ link, space });
  newest.current = { link, space };
  const listen = (view: RoomView): undefined => {
    listenForDrags<{ index: number; draft: PlanDraft }>(view, {
      at(event) {
        const held = newest.current.link.draft;
        const index = unitAlong(view.rayAt(event), held?.poses ?? []);
        return held && index >= 0 ? { index, draft: held } : null;
      },
      take: ({ index }) => choose(index),
      drag(held, event) {
        const y = held.draft.poses[held.index].position[1];
        const point = levelAt(view, event, y);
        if (!point) return;
        const [x, z] = [point.x, point.z].map((at) => DRAG.stepM * Math.round(at / DRAG.stepM));
        if (clearance(newest.current.space.outline, [x, z]) < DRAG.fromWallM) return;
        held.draft = withPose(held.draft, held.index, { position: [x, y, z] });
        newest.current.link.preview(held.draft);
      },
      drop: (held) => newest.current.link.change(held.draft),
    });
  };
  const focus = (index: number): void => {
    choose(index);
    side.current?.scrollTo(0, 0);
  };
  const save = async (): Promise<void> => {
    await link.sent();
    await post('plan/save');
    announce('The plan is saved with the site.');
  };
  const unit = result?.plan.units[chosen];
  const asked = { ...(draft?.request ?? USUAL_REQUEST), ...typed };
  const request = { ...asked, room: room.plan.rooms.find(({ id }) => id === asked.room)?.id };
  const planButton = (
    <Button
      icon="ruler"
      look="primary"
      disabled={request.on.length === 0}
      onPress={() => post('plan', request).then(() => focus(-1))}
    >
      {draft ? 'Plan again' : 'Plan the units'}
    </Button>
  );

  return (
    <Screen
      fills
      title={TITLE}
      lead={leadFor(link)}
      actions={
        draft ? (
          <>
            <a class="button" href="/hanging-sheet" target="_blank" rel="noopener">
              <Icon name="text" />
              Hanging sheet
            </a>
            <Button icon="tick" look="primary" disabled={isSaved || overview().hasRig} onPress={save}>
              Save plan
            </Button>
          </>
        ) : (
          planButton
        )
      }
    >
      <div class="split">
        <RoomStage room={room} inColor={!result} layers={layers} onView={listen}>
          {result && <Segments label="Map" options={MAPS} value={shown} onChange={show} />}
          {result && <Legend entries={map.legend} />}
        </RoomStage>
        <div class="side" ref={side}>
          {result && <CoverageCard plan={result.plan} />}
          {draft && unit && (
            <UnitCard
              unit={unit}
              space={space}
              onChange={(change) => link.change(withPose(draft, chosen, change))}
              onRemove={
                draft.poses.length === 1
                  ? undefined
                  : () => {
                      link.change({ ...draft, poses: draft.poses.toSpliced(chosen, 1) });
                      choose(-1);
                    }
              }
              onDone={() => choose(-1)}
            />
          )}
          {result && <DetailsCard plan={result.plan} />}
          {draft && result && (
            <UnitList
              units={result.plan.units}
              onChoose={focus}
              onAdd={
                draft.poses.length === MAX_UNITS
                  ? undefined
                  : () => {
                      link.change(withOneMore(draft, space));
                      focus(draft.poses.length);
                    }
              }
            />
          )}
          <RequestCard
            room={room}
            request={request}
            onChange={(change) => setTyped((before) => ({ ...before, ...change }))}
          >
            {draft && planButton}
          </RequestCard>
          <Card title="Room">
            <p class="subtitle">Under Tag, mark where players must not go and where no unit may hang.</p>
            <div class="row stretched">
              <ImportButton />
              <Button icon="undo" disabled={!draft || isSaved} onPress={() => link.change(null)}>
                Discard changes
              </Button>
            </div>
          </Card>
        </div>
      </div>
    </Screen>
  );
}
