package oncall

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"dejavu/analyzer"
	"dejavu/analyzer/model"
	"dejavu/cmd/internal/config"
	"dejavu/incident"
	"dejavu/memory"
)

const (
	defaultMinSimilarity = 0.5
	// maxNeighbours leaves room for those that the analyzer drops as matches or as kept apart.
	maxNeighbours = 10
	maxSimilar    = 2
)

// A Similar is an incident that a model places near an alert. It is not
// counted until a person links the two.
type Similar struct {
	Incident   string  `json:"incident"`
	Title      string  `json:"title"`
	Similarity float64 `json:"similarity"`
	// Worked and Failed hold the head of the record of that incident's kind.
	Worked []Cited `json:"worked"`
	Failed []Cited `json:"failed"`
}

// A Cited is an action and the latest incident in which it had some outcome.
type Cited struct {
	Action   string `json:"action"`
	Incident string `json:"incident"`
}

// A title is the text by which a profile is compared in meaning.
type title struct {
	signature incident.Signature
	text      string
	key       incident.Key
}

func titleKey(text string) incident.Key { return incident.KeyOf("embedded", text) }

// wantsMeaning reports whether keywords left an answer in doubt, or without a track record.
func wantsMeaning(a Answer) bool {
	proven := len(a.DoFirst) > 0 && !a.DoFirst[0].Generic
	return a.Remembered > 0 && a.Alert.Status != incident.Recovered && (a.Borderline || !proven)
}

// recallByMeaning relates answers to the titles that are near theirs in meaning.
// With an error it has still used the vectors that it had.
func (d *Desk) recallByMeaning(ctx context.Context, answers []Answer) error {
	settings := d.Config.Model.Embedding
	if settings == (config.Embedding{}) || !slices.ContainsFunc(answers, wantsMeaning) {
		return nil
	}
	client, err := d.modelAt("model.embedding", settings.Endpoint, "")
	if err != nil {
		return err
	}
	floor := cmp.Or(settings.MinSimilarity, defaultMinSimilarity)
	if floor < 0 || floor > 1 {
		return fmt.Errorf("%s: model.embedding.min_similarity must be between 0 and 1", d.Config.Path())
	}
	var wanting []*Answer
	var texts []string
	for i := range answers {
		if wantsMeaning(answers[i]) {
			wanting, texts = append(wanting, &answers[i]), append(texts, answers[i].Alert.Title)
		}
	}
	queries, err := client.Embed(ctx, texts)
	if err != nil {
		return err
	}
	titles, err := d.titles(ctx)
	if err != nil {
		return err
	}
	cache := openVectors(d.vectorsDir(), settings.Name, len(queries[0]))
	incomplete := embedTitles(ctx, client, cache, titles)

	// The deadline is for the model: what it did give is worth using.
	err = d.Store.View(context.WithoutCancel(ctx), func(r *memory.Reader) error {
		for i, a := range wanting {
			d.relate(r, a, nearest(cache, queries[i], titles, floor))
		}
		return nil
	})
	return cmp.Or(err, incomplete)
}

// titles returns the title of every profile, those of the newest profiles first.
func (d *Desk) titles(ctx context.Context) ([]title, error) {
	var titles []title
	err := d.Store.View(ctx, func(r *memory.Reader) error {
		for id, length := range slices.Backward(r.Census().Lengths) {
			if length > 0 {
				profile := r.Profile(incident.ProfileID(id))
				titles = append(titles, title{profile.Signature, profile.Title, titleKey(profile.Title)})
			}
		}
		return nil
	})
	return titles, err
}

// embedTitles brings the cache as near to the titles as there is time for.
func embedTitles(ctx context.Context, client *model.Client, cache *vectors, titles []title) error {
	live := make(map[incident.Key]bool, len(titles))
	var missing []string
	for _, t := range titles {
		if !live[t.key] && !cache.has(t.key) {
			missing = append(missing, t.text)
		}
		live[t.key] = true
	}
	embedded, err := client.Embed(ctx, missing)
	for i, vector := range embedded {
		cache.put(titleKey(missing[i]), vector)
	}
	if err != nil {
		err = fmt.Errorf("%d of %d titles are left for next time (%w)", len(missing)-len(embedded), len(live), err)
	}
	return cmp.Or(cache.save(live), err)
}

// nearest returns the profiles whose titles are most like a query, best first.
func nearest(cache *vectors, query []float32, titles []title, floor float64) []analyzer.Neighbour {
	var near []analyzer.Neighbour
	for _, t := range titles {
		if similarity := cache.similarity(t.key, query); similarity >= floor {
			near = append(near, analyzer.Neighbour{Signature: t.signature, Similarity: similarity})
		}
	}
	slices.SortStableFunc(near, func(a, b analyzer.Neighbour) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return near[:min(len(near), maxNeighbours)]
}

// relate asks the analyzer again with neighbours, and takes only the related incidents from it.
func (d *Desk) relate(r *memory.Reader, a *Answer, nearby []analyzer.Neighbour) {
	if len(nearby) == 0 {
		return
	}
	q := analyzer.Question{Alert: a.Alert, Now: d.Now(), Nearby: nearby}
	if in, ok := r.Incident(a.Key); ok {
		q.Current = &in
	}
	a.Related = analyzer.Advise(r, q).Related

	var shown []analyzer.Match // the incidents of the kinds shown so far
	for _, match := range a.Related {
		if !slices.Contains(match.Why, analyzer.SimilarInMeaning) ||
			slices.ContainsFunc(shown, func(m analyzer.Match) bool { return m.Key == match.Key }) {
			continue
		}
		in, _ := r.Incident(match.Key)
		theirs := analyzer.Advise(r, analyzer.Question{Alert: in.Alert(), Now: q.Now})
		shown = append(shown, theirs.Matches...)
		opinion := a.opinion()
		if opinion.Similar = append(opinion.Similar, similarOf(match, theirs)); len(opinion.Similar) == maxSimilar {
			return
		}
	}
}

func similarOf(match analyzer.Match, theirs analyzer.Advice) Similar {
	similar := Similar{Incident: match.ID, Title: match.Title, Similarity: match.Score, Worked: []Cited{}, Failed: []Cited{}}
	if len(theirs.DoFirst) > 0 && len(theirs.DoFirst[0].WorkedIn) > 0 {
		first := theirs.DoFirst[0]
		similar.Worked = append(similar.Worked, Cited{first.Action, first.WorkedIn[0]})
		if len(first.WorseIn) > 0 { // a fix is never shown without the harm that it has done
			similar.Failed = append(similar.Failed, Cited{first.Action, first.WorseIn[0]})
		}
	}
	if len(theirs.Avoid) > 0 && len(theirs.Avoid[0].FailedIn) > 0 {
		similar.Failed = append(similar.Failed, Cited{theirs.Avoid[0].Action, theirs.Avoid[0].FailedIn[0]})
	}
	return similar
}
