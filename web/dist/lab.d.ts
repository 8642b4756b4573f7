declare namespace wasm_bindgen {
    /* tslint:disable */
    /* eslint-disable */
    interface RunSink {
        bytes(bytes: Uint8Array): void;
        flushed(frames: number): void;
        warning(text: string): void;
        progress(stage: string, share: number): void;
        isFlushDue(): boolean;
    }

    interface TableSink { rows(bytes: Uint8Array): void; progress(share: number): void; }


    /**
     * A body to choose from a list.
     */
    export class Body {
        private constructor();
        free(): void;
        [Symbol.dispose](): void;
        /**
         * Its id.
         */
        id: number;
        /**
         * Its name, which may be empty.
         */
        name: string;
    }

    /**
     * A film that is read from start to end.
     */
    export class Film {
        free(): void;
        [Symbol.dispose](): void;
        /**
         * Opens a `.flip`. `flags` are those of the view, as names and values in turn.
         */
        constructor(bytes: Uint8Array | number[], name: string, flags: string[]);
        /**
         * So many seconds of sound from frame `first` on, at a pace in frames a second: left and right in turn.
         */
        sound(first: number, pace: number, seconds: number): Int16Array;
        /**
         * Writes a table from frame `first` on, as `play table` does. Gives a warning if it lacks rows.
         */
        table(name: string, first: number, has_units: boolean, sink: TableSink): string | undefined;
    }

    /**
     * A scene with the files that it may name.
     */
    export class Lab {
        free(): void;
        [Symbol.dispose](): void;
        /**
         * Adds an image, a font or a sound.
         */
        addFile(name: string, bytes: Uint8Array | number[]): void;
        /**
         * The scene's text with these variables set to these values, in their own units.
         */
        assign(names: string[], values: Float64Array | number[]): string;
        /**
         * The text of the film's scene, with what the command line had set written into it. Empty if it has none.
         */
        filmText(): string;
        /**
         * Starts with the files that a film holds. `name` is what messages call the scene.
         */
        constructor(film: Uint8Array | number[], name: string);
        /**
         * Reads a text as the scene. Gives its warnings.
         */
        read(text: string): string;
        /**
         * Films the scene, no further than frame `last`. After a fault, the frames before it have reached the sink.
         */
        run(last: number, sink: RunSink): void;
        /**
         * The scene's sliders.
         */
        sliders(): Slider[];
        /**
         * The text of a scene's file, which may be a workbook, and what the user should hear about its encoding.
         */
        textOf(bytes: Uint8Array | number[]): string[];
    }

    /**
     * Plays a film.
     */
    export class Player {
        free(): void;
        [Symbol.dispose](): void;
        /**
         * Adds to the film of the run.
         */
        append(bytes: Uint8Array | number[]): void;
        /**
         * Starts the film of a run, from its first bytes. It will have so many `frames`.
         */
        begin(bytes: Uint8Array | number[], frames: number): void;
        /**
         * The first so many bodies on screen.
         */
        bodies(most: number): Body[];
        /**
         * Colours the bodies by the way with this number. Gives the reason if it cannot.
         */
        colorBy(way: number): string | undefined;
        /**
         * The comments at the top of the film's scene.
         */
        description(): string;
        /**
         * Brings the picture up to date. If it has changed, gives the address of its RGBA bytes in the module's memory.
         */
        draw(width: number, height: number): number | undefined;
        /**
         * The run has ended, or was stopped.
         */
        end(): void;
        /**
         * The film on screen, as a `.flip`.
         */
        film(): Uint8Array;
        /**
         * Goes to a frame.
         */
        goTo(frame: number): void;
        /**
         * The RGBA bytes of the graphs of energy and momentum, with letters `size` pixels high. Empty if the
         * film has no totals. Each call reads on through the film for a few milliseconds.
         */
        graphs(width: number, height: number, size: number): Uint8Array;
        /**
         * Whether a key stands for a command, by the `key` and the `code` of its event.
         */
        hasKey(key: string, code: string): boolean;
        /**
         * The same with no frames, which holds its scene.
         */
        head(): Uint8Array;
        /**
         * Opens a whole film of any encoding. `flags` are those of the view, as names and values in turn.
         */
        constructor(bytes: Uint8Array | number[], name: string, flags: string[]);
        /**
         * Takes an event of the picture: `down`, `move`, `up`, `cancel`, or `wheel` by so many notches.
         * `unit` is the size of a pixel of the page, in those of the canvas.
         */
        point(event: string, x: number, y: number, notches: number, unit: number): void;
        /**
         * Does what a key stands for. Gives the reason if it cannot.
         */
        press(key: string, code: string): string | undefined;
        /**
         * Selects the body with this id, or none.
         */
        select(id?: number | null): void;
        /**
         * The values of the selected body.
         */
        selected(): Selected | undefined;
        /**
         * Plays so many times as fast as the film.
         */
        setSpeed(speed: number): void;
        /**
         * Has the timeline start at a frame.
         */
        startAt(frame: number): void;
        /**
         * The state of the clock and the view.
         */
        status(): Status;
        /**
         * Puts the run's film on screen if it has come as far as the present one, or with `is_due` if it has a frame.
         * Tells whether it did.
         */
        takeOver(is_due: boolean): boolean;
        /**
         * Lets so many milliseconds pass on the film's clock.
         */
        tick(milliseconds: number): void;
        /**
         * What the user should hear about the film's file.
         */
        warnings(): string;
    }

    /**
     * The selected body.
     */
    export class Selected {
        private constructor();
        free(): void;
        [Symbol.dispose](): void;
        /**
         * Its id.
         */
        id: number;
        /**
         * Its left, top, width and height on the canvas. Empty if it is absent.
         */
        get outline(): Float64Array;
        /**
         * Its left, top, width and height on the canvas. Empty if it is absent.
         */
        set outline(value: Float64Array | number[]);
        /**
         * Its name and id, or that it is absent.
         */
        title: string;
        /**
         * The names of its quantities and their values, in turn.
         */
        values: string[];
    }

    /**
     * A variable that the user can set.
     */
    export class Slider {
        private constructor();
        free(): void;
        [Symbol.dispose](): void;
        max: number;
        min: number;
        name: string;
        /**
         * The values that the slider takes are multiples of this.
         */
        step: number;
        /**
         * The unit as it is printed.
         */
        unit: string;
        value: number;
    }

    /**
     * The state of the clock and the view. Frames count from 0.
     */
    export class Status {
        private constructor();
        free(): void;
        [Symbol.dispose](): void;
        /**
         * The width of the picture over its height.
         */
        aspect: number;
        color: number;
        first: number;
        fps: number;
        /**
         * How many frames there are by now.
         */
        frames: number;
        last: number;
        /**
         * The names of all that is switched on, with spaces between them.
         */
        on: string;
        /**
         * The position on screen, which in slow motion lies between two frames.
         */
        position: number;
        speed: number;
        /**
         * The simulated time, with its unit.
         */
        time: string;
        zoom: number;
    }

    /**
     * Whether the content of a file is a film.
     */
    export function isFilm(bytes: Uint8Array | number[]): boolean;

    /**
     * The bytes of the largest file that a page opens.
     */
    export function largestFile(): number;

    /**
     * The samples in a second of sound.
     */
    export function sampleRate(): number;

}
declare type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

declare interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_body_free: (a: number, b: number) => void;
    readonly __wbg_film_free: (a: number, b: number) => void;
    readonly __wbg_get_body_id: (a: number) => number;
    readonly __wbg_get_body_name: (a: number) => [number, number];
    readonly __wbg_get_selected_id: (a: number) => number;
    readonly __wbg_get_selected_outline: (a: number) => [number, number];
    readonly __wbg_get_selected_title: (a: number) => [number, number];
    readonly __wbg_get_selected_values: (a: number) => [number, number];
    readonly __wbg_get_slider_max: (a: number) => number;
    readonly __wbg_get_slider_min: (a: number) => number;
    readonly __wbg_get_slider_name: (a: number) => [number, number];
    readonly __wbg_get_slider_step: (a: number) => number;
    readonly __wbg_get_slider_unit: (a: number) => [number, number];
    readonly __wbg_get_slider_value: (a: number) => number;
    readonly __wbg_get_status_aspect: (a: number) => number;
    readonly __wbg_get_status_color: (a: number) => number;
    readonly __wbg_get_status_first: (a: number) => number;
    readonly __wbg_get_status_fps: (a: number) => number;
    readonly __wbg_get_status_frames: (a: number) => number;
    readonly __wbg_get_status_last: (a: number) => number;
    readonly __wbg_get_status_on: (a: number) => [number, number];
    readonly __wbg_get_status_position: (a: number) => number;
    readonly __wbg_get_status_speed: (a: number) => number;
    readonly __wbg_get_status_time: (a: number) => [number, number];
    readonly __wbg_get_status_zoom: (a: number) => number;
    readonly __wbg_lab_free: (a: number, b: number) => void;
    readonly __wbg_player_free: (a: number, b: number) => void;
    readonly __wbg_selected_free: (a: number, b: number) => void;
    readonly __wbg_set_body_id: (a: number, b: number) => void;
    readonly __wbg_set_body_name: (a: number, b: number, c: number) => void;
    readonly __wbg_set_selected_id: (a: number, b: number) => void;
    readonly __wbg_set_selected_outline: (a: number, b: number, c: number) => void;
    readonly __wbg_set_selected_title: (a: number, b: number, c: number) => void;
    readonly __wbg_set_selected_values: (a: number, b: number, c: number) => void;
    readonly __wbg_set_slider_max: (a: number, b: number) => void;
    readonly __wbg_set_slider_min: (a: number, b: number) => void;
    readonly __wbg_set_slider_name: (a: number, b: number, c: number) => void;
    readonly __wbg_set_slider_step: (a: number, b: number) => void;
    readonly __wbg_set_slider_unit: (a: number, b: number, c: number) => void;
    readonly __wbg_set_slider_value: (a: number, b: number) => void;
    readonly __wbg_set_status_aspect: (a: number, b: number) => void;
    readonly __wbg_set_status_color: (a: number, b: number) => void;
    readonly __wbg_set_status_first: (a: number, b: number) => void;
    readonly __wbg_set_status_fps: (a: number, b: number) => void;
    readonly __wbg_set_status_frames: (a: number, b: number) => void;
    readonly __wbg_set_status_last: (a: number, b: number) => void;
    readonly __wbg_set_status_on: (a: number, b: number, c: number) => void;
    readonly __wbg_set_status_position: (a: number, b: number) => void;
    readonly __wbg_set_status_speed: (a: number, b: number) => void;
    readonly __wbg_set_status_time: (a: number, b: number, c: number) => void;
    readonly __wbg_set_status_zoom: (a: number, b: number) => void;
    readonly __wbg_slider_free: (a: number, b: number) => void;
    readonly __wbg_status_free: (a: number, b: number) => void;
    readonly film_new: (a: number, b: number, c: number, d: number, e: number, f: number) => [number, number, number];
    readonly film_sound: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly film_table: (a: number, b: number, c: number, d: number, e: number, f: any) => [number, number, number, number];
    readonly isFilm: (a: number, b: number) => number;
    readonly lab_addFile: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly lab_assign: (a: number, b: number, c: number, d: number, e: number) => [number, number, number, number];
    readonly lab_filmText: (a: number) => [number, number];
    readonly lab_new: (a: number, b: number, c: number, d: number) => [number, number, number];
    readonly lab_read: (a: number, b: number, c: number) => [number, number, number, number];
    readonly lab_run: (a: number, b: number, c: any) => [number, number];
    readonly lab_sliders: (a: number) => [number, number];
    readonly lab_textOf: (a: number, b: number, c: number) => [number, number, number, number];
    readonly largestFile: () => number;
    readonly player_append: (a: number, b: number, c: number) => void;
    readonly player_begin: (a: number, b: number, c: number, d: number) => [number, number];
    readonly player_bodies: (a: number, b: number) => [number, number];
    readonly player_colorBy: (a: number, b: number) => [number, number];
    readonly player_description: (a: number) => [number, number];
    readonly player_draw: (a: number, b: number, c: number) => [number, number, number];
    readonly player_end: (a: number) => void;
    readonly player_film: (a: number) => [number, number];
    readonly player_goTo: (a: number, b: number) => void;
    readonly player_graphs: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly player_hasKey: (a: number, b: number, c: number, d: number, e: number) => number;
    readonly player_head: (a: number) => [number, number, number, number];
    readonly player_new: (a: number, b: number, c: number, d: number, e: number, f: number) => [number, number, number];
    readonly player_point: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => void;
    readonly rust_zstd_wasm_shim_calloc: (a: number, b: number) => number;
    readonly rust_zstd_wasm_shim_free: (a: number) => void;
    readonly rust_zstd_wasm_shim_malloc: (a: number) => number;
    readonly rust_zstd_wasm_shim_memcmp: (a: number, b: number, c: number) => number;
    readonly rust_zstd_wasm_shim_memcpy: (a: number, b: number, c: number) => number;
    readonly rust_zstd_wasm_shim_memmove: (a: number, b: number, c: number) => number;
    readonly rust_zstd_wasm_shim_memset: (a: number, b: number, c: number) => number;
    readonly rust_zstd_wasm_shim_qsort: (a: number, b: number, c: number, d: number) => void;
    readonly rust_zstd_wasm_shim_realloc: (a: number, b: number) => number;
    readonly player_press: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly player_select: (a: number, b: number) => void;
    readonly player_selected: (a: number) => number;
    readonly player_setSpeed: (a: number, b: number) => void;
    readonly player_startAt: (a: number, b: number) => void;
    readonly player_status: (a: number) => number;
    readonly player_takeOver: (a: number, b: number) => [number, number, number];
    readonly player_tick: (a: number, b: number) => [number, number];
    readonly player_warnings: (a: number) => [number, number];
    readonly sampleRate: () => number;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_table_alloc: () => number;
    readonly __externref_drop_slice: (a: number, b: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

declare type SyncInitInput = BufferSource | WebAssembly.Module;

declare namespace wasm_bindgen {
    /**
     * Instantiates the given `module`, which can either be bytes or
     * a precompiled `WebAssembly.Module`.
     *
     * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
     *
     * @returns {InitOutput}
     */
    export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;
}

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
declare function wasm_bindgen (module_or_path?: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
