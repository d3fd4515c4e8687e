sql-from-input:
  unsafe:
  - |
    async function f(name: string): Promise<Row[]> { return pool.query<Row>(`SELECT * FROM t WHERE a = '${name}'`); }
  safe:
  - |
    async function f(name: string): Promise<Row[]> { return pool.query('SELECT * FROM t WHERE a = $1', [name]); }
command-from-input:
  unsafe:
  - |
    const {exec} = require('child_process');
    function f(dir) { const line = `ls ${dir}`; return new Promise((done) => { exec(line, done); }); }
  - |
    function f(dir) { return new Promise((done) => { exec(`ls ${dir}`, done); }); }
  - |
    class A { run(dir: string): void { execSync('ls ' + dir); } }
  safe:
  - |
    class A { run(dir: string): void { execFileSync('ls', [dir]); } }
path-from-input:
  unsafe:
  - |
    export const f = (req: Request, res: Response) => { res.sendFile(path.join(BASE, req.query.name as string)); };
  safe:
  - |
    export const f = (req: Request, res: Response) => { res.sendFile(path.join(BASE, path.basename(req.query.name as string))); };
weak-hash:
  unsafe:
  - |
    import {createHash} from 'crypto';
    const hash: Hash = createHash('sha1');
  safe:
  - |
    import {createHash} from 'crypto';
    const hash: Hash = createHash('sha512');
