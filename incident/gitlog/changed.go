package gitlog

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
)

// Changed returns, sorted, the files that the checked-out branch has changed
// since it parted from base, with those that are uncommitted or untracked. A
// rename gives both names. An empty base means the remote's default branch, or
// HEAD where there is none.
func Changed(ctx context.Context, dir, base string) ([]string, error) {
	repo, err := open(ctx, dir)
	if err != nil {
		return nil, err
	}
	files, err := repo.committedSince(ctx, base)
	if err != nil {
		return nil, err
	}
	status, err := repo.git(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	if err != nil {
		return nil, err
	}
	for _, entry := range splitFields(status) {
		if len(entry) > len("XY ") {
			files = append(files, entry[len("XY "):])
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// committedSince returns the files that differ between HEAD and its merge base with base.
func (r repository) committedSince(ctx context.Context, base string) ([]string, error) {
	head, err := r.lookUp(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	if base == "" {
		if base, err = r.defaultBranch(ctx); err != nil || base == "" {
			return nil, err
		}
	}
	tip, err := r.resolve(ctx, base)
	if err != nil || head == "" {
		return nil, err
	}
	fork, err := r.line(ctx, "merge-base", tip, head)
	if foundNothing(err) {
		return nil, fmt.Errorf("HEAD and %q share no history in %s: fetch more of it, or name another base", base, r)
	}
	if err != nil {
		return nil, err
	}
	out, err := r.git(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--no-relative", fork, head, "--")
	return splitFields(out), err
}

// defaultBranch returns the default branch of origin, else of another remote,
// else "". A checkout that was fetched and not cloned does not record which
// that is, so the usual names stand in.
func (r repository) defaultBranch(ctx context.Context) (string, error) {
	for _, pattern := range []string{"origin/HEAD", "origin/main", "origin/master", "*/HEAD"} {
		ref, err := r.line(ctx, "for-each-ref", "--count=1", "--format=%(refname)", "refs/remotes/"+pattern)
		if err != nil || ref != "" {
			return ref, err
		}
	}
	return "", nil
}

// Relative returns paths, which are absolute or start from dir, as they are
// named from the root of dir's repository. They need not exist. A path outside
// that repository, or any path when git cannot find one, is only cleaned.
func Relative(ctx context.Context, dir string, paths []string) []string {
	root, err := repository{dir: dir}.line(ctx, "rev-parse", "--show-toplevel")
	relative := make([]string, len(paths))
	for i, path := range paths {
		path = filepath.Clean(path)
		if err == nil {
			path = fromRoot(root, dir, path)
		}
		relative[i] = filepath.ToSlash(path)
	}
	return relative
}

func fromRoot(root, dir, path string) string {
	full := path
	if !filepath.IsAbs(path) {
		full = filepath.Join(physical(dir), path)
	}
	// The file itself may be a link, which git tracks under its own name.
	full = filepath.Join(physical(filepath.Dir(full)), filepath.Base(full))
	if relative, err := filepath.Rel(physical(root), full); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// physical returns an absolute path without symbolic links, as far as it exists.
func physical(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(physical(parent), filepath.Base(path))
	}
	return path
}
