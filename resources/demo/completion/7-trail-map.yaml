repository: trail-map
language: typescript
file: src/routePanel.ts
source: |
  import { ElevationProfile } from "./elevation";
  import { MapCanvas } from "./mapCanvas";
  import { Route } from "./route";
  import * as units from "./units";

  /** Draws a walk on the map and sums it up in a caption. */
  export class RoutePanel {
    constructor(
      private readonly canvas: MapCanvas,
      private readonly caption: HTMLElement,
    ) {}

    show(route: Route): void {
      // Only one walk is shown at a time.
      this.canvas.clear();
      this.canvas.drawPath(route.points, { width: 3 });
      this.canvas.fitBounds(route.bounds());

      const profile = new ElevationProfile(route.points);
      const climb = profile.totalAscent();
      const length = units.formatDistance(route.metres);
      this.caption.textContent = `${length}, ${climb} m up`;
    }
  }
other_files:
  src/mapCanvas.ts: |
    clear(): void {
      this.layers = [];
    }

    clearLayer(name: string): void {
      this.layers = this.layers.filter((layer) => layer.name !== name);
    }

    drawPath(points: Point[], style: { width: number }): void {
      this.layers.push({ name: "path", points, style });
    }

    fitBounds(box: Box): void {
      this.view = pad(box, 24);
    }
  src/route.ts: |
    export class Route {
      constructor(readonly points: Point[], readonly metres: number) {}

      bounds(): Box {
        return enclose(this.points);
      }
    }
  src/elevation.ts: |
    export class ElevationProfile {
      constructor(private readonly points: Point[]) {}

      totalAscent(): number {
        return sum(steps(this.points).filter((rise) => rise > 0));
      }
    }
  src/units.ts: |
    export function formatDistance(metres: number): string {
      return metres < 1000 ? `${metres} m` : `${(metres / 1000).toFixed(1)} km`;
    }
tasks:
  - shows: Context distracts, and breaks the answer.
    after: this.canvas.
    reference: clear();
    with_context: |
      clearLayer("path");
          this.canvas.fitBounds(route.bounds());
    no_context: |
      clear();
          this.canvas.draw(route);
  - shows: The paper profile cuts a right answer at its object literal; harbor passes it.
    after: this.canvas.
    reference: "drawPath(route.points, { width: 3 });"
    with_context: |
      drawPath(route.points, { width: 3 });
          this.canvas.fitBounds(route.bounds());
    no_context: |
      drawRoute(route);
  - shows: Context supplies the name.
    after: this.canvas.
    reference: fitBounds(route.bounds());
    with_context: |
      fitBounds(route.bounds());
        }
    no_context: |
      fitBounds(route.points);
        }
  - shows: With no context the answer repeats the prompt.
    after: climb = profile.
    reference: totalAscent();
    with_context: |
      totalAscent();
          this.caption.textContent = `${climb} m`;
    no_context: |
      const climb = profile.totalAscent();
  - shows: Context supplies the name.
    after: length = units.
    reference: formatDistance(route.metres);
    with_context: |
      formatDistance(route.metres);
    no_context: |
      toKilometres(route.length);
