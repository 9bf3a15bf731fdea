import{card as qe,empty as He,html as P,label as Ge,number as We,openToolForm as ae,readable as Ve,useRemote as Ke}from"../greenroom.js";var Ye={enrolled:"",sent:"&draftStatus=sent",replied:"&outcome=replied",bounced:"&outcome=bounced",unsubscribed:"&outcome=unsubscribed"};async function B(e,t){let{campaigns:o,next_cursor:s}=await e.read("list_campaigns",t&&{cursor:t}),n=s?(await B(e,s)).campaigns:[];return{campaigns:[...o,...n]}}function se({workspace:e}){let[t,o]=Ke(e,()=>Promise.all([B(e),e.read("get_campaign_results")])),n=P`<button class="primary" onClick=${()=>ae(e,"create_campaign",{title:"New campaign",action:"Create campaign"})}>New campaign</button>`;function i({id:a,...d},r){let{name:c,...p}=d,h=P`
      <button class="small" onClick=${()=>ae(e,"update_campaign",{title:"Edit campaign",fields:Object.keys(d),editing:d,fixed:{campaignId:a}})}>Edit</button>`,f=([g,b])=>P`
      <a href=${e.href(`influencers?campaignId=${a}${b}`)}>
        <b>${We(r?.[g]??0)}</b><small>${Ge(g)}</small>
      </a>`;return qe({title:c,actions:h},P`<div class="stack">
        <div class="campaign-results">${Object.entries(Ye).map(f)}</div>
        ${Ve(p)}
      </div>`)}function l([{campaigns:a},{results:d}]){let r=({id:c})=>d.find(p=>p.campaignId===c);return a.length?P`<div class="stack narrow">
      <div class="row lead">
        <p class="muted">A campaign's brief tells the agent what to write.</p>
        ${n}
      </div>
      ${a.map(c=>i(c,r(c)))}
    </div>`:He("send","No campaigns yet","A campaign's brief tells the agent what to write.",n)}return o??l(t)}import{badge as le,html as O,number as et,only as tt,readable as nt}from"../greenroom.js";import{confirmDanger as Je,count as Qe,html as K,openDialog as ze,toast as Ze}from"../greenroom.js";var re=(e,{id:t,notes:o},s,n)=>e.act("answer_check",{influencerId:t,notes:o,mayContact:s},n),ie=({handle:e,notes:t})=>K`<p class="option"><span><small>Notes on @${e}</small>${t}</span></p>`;function Y(e,t,o){let s=[...t],n=t.length>1?Qe(t.length,"influencer"):`@${t[0].handle}`;async function i(){for(;s.length;s.shift())await re(e,s[0],!0,{wait:s.length===1});Ze(`${n} may be contacted.`),o?.()}ze({title:`May ${n} be contacted?`,action:"Allow contact",deliberate:!0,submit:i,body:()=>K`${t.map(ie)}<p>Email that is already approved will be sent.</p>`})}function T(e,t){if(!t.needs_check)return t.notes&&ie(t);let o=()=>Je({title:`Do not contact @${t.handle}?`,text:"They are graded X, and nothing that is waiting for them is sent.",action:"Grade X",submit:()=>re(e,t,!1)});return K`<div class="notice warn stack check">
    <b>Nothing goes to @${t.handle} until someone answers this note.</b>
    <q>${t.notes??"The note has been removed."}</q>
    <div class="row">
      <button type="button" onClick=${()=>Y(e,[t])}>May be contacted</button>
      <button type="button" class="danger" onClick=${o}>Do not contact</button>
    </div>
  </div>`}var ot={model:"the model",template:"a template, not a model",agent:"the agent"},ce={matches:({proposal_data:e})=>Array.isArray(e.variants)&&"influencer"in e,choices:()=>({variant:1}),keys:({proposal:e,choose:t})=>Object.fromEntries(e.proposal_data.variants.map((o,s)=>[s+1,()=>t({variant:s+1})])),preview:st,editor({proposal:e,schema:t,choices:o}){let{variants:s,subject:n}=e.proposal_data,i=n===null?["text"]:["subject","text"];return{schema:{...tt(t,i),required:i},initial:{subject:n,text:s[o.variant-1]}}}},at=({proposal_data:e,result:t})=>e.variants.indexOf(t?.text)+1;function st({workspace:e,proposal:t,choices:o,choose:s}){let{influencer:n,campaign:i,to:l,subject:a,variants:d,grade:r,generator:c}=t.proposal_data,{from:p,signature:m,note:h,notes:f,held:g}=t.proposal_data,b=!!s&&n.needs_check,y=at(t),C=t.status==="executed"?"Sent":"Approved",u=n.followers!==null&&`${et(n.followers)} followers`,$=[n.name,`@${n.handle}`,u,r&&`grade ${r}`],w=(_,v)=>O`<label class="option">
    ${s&&O`<input type="radio" name="variant" checked=${o.variant===v+1}
        onInput=${()=>s({variant:v+1})} />`}
    <span><small>Variant ${v+1} ${y===v+1&&le("sent",C)}</small>${_}</span>
  </label>`;return O`
    ${h&&O`<p class="notice warn">${h}</p>`}
    ${s&&g&&!b&&O`<p class="notice warn">${g}</p>`}
    ${T(e,{...n,notes:f,needs_check:b})}
    ${nt({to:$.filter(Boolean).join(" · "),by:l?`Email to ${l}`:"Instagram DM, which you send by hand",...p&&{from:p},campaign:i.name,...a&&{subject:a}})}
    <fieldset class="variants">
      <legend>Written by ${ot[c]}</legend>
      ${d.map(w)}
    </fieldset>
    ${m&&O`<p class="option"><span><small>Signature</small>${m}</span></p>`}
    ${t.result?.text&&!y&&O`<p class="option">
        <span><small>The reviewer's text ${le("sent",C)}</small>${t.result.text}</span>
      </p>`}`}import{confirmDanger as vt,empty as Ct,html as R,moment as kt,openDialog as _t,toast as St}from"../greenroom.js";import{card as rt,count as it,html as D,useEffect as lt,usePager as ct,useRemote as dt}from"../greenroom.js";var de=({deliveries:e,held:t,next:o})=>!e.length&&!t&&!o;function S(e,t,{intro:o,none:s,actions:n}){let i=ct(),l=p=>e.read("list_deliveries",p),[a,d]=dt(e,l,{state:t,after:i.cursor});lt(()=>{i.cursor&&a&&de(a)&&i.reset()},[a]);function r(p){let{influencerId:m,campaignId:h,handle:f,name:g,campaign:b,to:y,subject:C,text:u}=p,{error:$,obstacle:w,sender:_}=p,v=t!=="failed"&&(w??p.waiting),M=p.needs_check&&(t==="ready"?!p.block:!w),V={title:g?`${g} (@${f})`:`@${f}`,about:[b,y,_&&`from ${_}`].filter(Boolean).join(" · ")};return D`<div key="${m}/${h}">${rt(V,D`
      <div class="stack">
        ${$&&D`<p class="notice bad">${$}</p>`}
        ${v&&!M&&D`<p class="notice warn">${v}</p>`}
        ${t!=="sent"&&T(e,{...p,id:m})}
        <p class="option"><span>${C&&D`<small>${C}</small>`}${u}</span></p>
      </div>
      <footer>${n(p,{influencerId:m,campaignId:h})}</footer>`)}</div>`}function c({deliveries:p,held:m,held_back:h,next:f}){return de(a)?[s,i.view(null)]:D`<div class="stack narrow">
      <p class="muted">${o}</p>
      ${p.map(r)}
      ${m>0&&D`<section class="stack" aria-label="Held back">
          <h2>Held back: ${it(m,"message")}</h2>
          ${h.map(r)}
        </section>`}
      ${i.view(f)}
    </div>`}return d??c(a)}import{badge as L,closeDialogs as me,confirmDanger as ue,html as E,moment as J,number as ht,openDialog as ft,readable as gt,useRemote as $t}from"../greenroom.js";import{only as mt,openForm as ut}from"../greenroom.js";var pt=["handle","name","email","followers","grade","category","bio","notes"];async function X(e,t){let{input:o}=await e.get("forms/add_influencer");for(let n of["handle","email"])o.properties[n].format="text";let s=n=>e.act("update_influencer",{...n,influencerId:t.id,liftX:t.grade==="X"});ut({title:t?`Edit @${t.handle}`:"Add an influencer",action:"Save",schema:mt(o,pt),initial:t,submit:n=>t?s(n.changes()):e.act("add_influencer",n.values())})}var pe={unsubscribed:"This address has unsubscribed",imported:"This address opted out in an imported list",graded:"This address belongs to someone graded X",bounced:"Mail to this address bounced"},bt={reply:["Reply","good"],auto_reply:["Automatic reply",null],bounce:["Bounce","bad"],unsubscribe:["Unsubscribed","bad"]};function wt(e){return e?e.error?.code==="delivery_unknown"?L("pending","Outcome unknown"):e.error?.code==="cancelled"?L("cancelled"):L(e.status,e.captured?"Captured locally":void 0):L("none","No draft")}function yt({channel:e,email:t,sender:o,sent_at:s,approved_at:n,error:i}){let l=e==="dm"?"Instagram DM":`Email to ${t}`,a=s?`sent ${J(s)}`:n&&`approved ${J(n)}`;return[l,o&&`from ${o.address}`,a,i?.error].filter(Boolean).join(" · ")}function N(e,{id:t,handle:o},s){function n(m){return me(),X(e,m)}function i({handle:m,grade:h}){me();let f=h==="X"?"They stay on the do-not-contact list.":"A later import could add them again. To prevent all contact, grade them X first.";ue({title:`Delete @${m}?`,text:`Their details, drafts and replies are erased for good. ${f}`,action:"Delete",submit:()=>e.act("delete_influencer",{influencerId:t}).then(s)})}let l=({email:m,suppressed:h})=>ue({title:`Allow email to ${m}?`,text:`${pe[h]}. Allow it only if they asked you to, or the fault is mended.`,action:"Allow email",submit:()=>e.act("allow_address",{influencerId:t})}),a=(m,h)=>e.act("enroll_influencer",{influencerId:t,campaignId:m,enrolled:h}),d=({campaignId:m,campaignName:h,enrolled:f,draft:g})=>E`<li>
    <div class="lines">
      <b>${h}</b>
      ${g&&E`<small>${yt(g)}</small><small>${g.text}</small>`}
    </div>
    ${wt(g)}
    <button type="button" class="small" onClick=${()=>a(m,!f)}>
      ${f?"Take out":"Enrol again"}
    </button>
  </li>`,r=({id:m,kind:h,sender:f,subject:g,text:b,received_at:y})=>E`
    <div class="option" key=${m}>
      <span>
        <small>${L(null,...bt[h])} ${f} · ${J(y)} · ${g}</small>
        ${b}
      </span>
    </div>`;function c(m){let{name:h,email:f,followers:g,grade:b,category:y,bio:C,enrollments:u,replies:$}=m;return E`
      ${m.suppressed&&E`<div class="notice warn row lead">
          <span>${pe[m.suppressed]}, so it gets no email.</span>
          ${b!=="X"&&E`<button type="button" class="small" onClick=${()=>l(m)}>Allow again</button>`}
        </div>`}
      ${T(e,m)}
      ${gt({name:h,email:f,followers:ht(g),grade:b,category:y,bio:C})}
      <div class="row">
        <button type="button" onClick=${()=>n(m)}>Edit</button>
        <button type="button" class="danger" onClick=${()=>i(m)}>Delete</button>
      </div>
      ${$.length>0&&E`<h3>Replies</h3>${$.map(r)}`}
      ${u.length>0&&E`<h3>Campaigns</h3><ul class="rows card sample">${u.map(d)}</ul>`}`}function p(){let m=()=>e.read("get_influencer",{influencerId:t}),[h,f]=$t(e,m);return f??c(h)}ft({title:`@${o}`,body:p})}var he="delivery_unknown",fe=e=>`It was last approved at ${kt(e)}. Look in your sent mail from then on.`;function ge({workspace:e}){function t(n,i){let{handle:l,error_code:a,approved_at:d}=n,{resend_to:r,resend_from:c}=n;async function p(){await e.act("resend_message",{...i,to:r,sender:c,approvedAt:d}),St(r?`The email to @${l} is queued again.`:`The DM to @${l} is under Ready to send again.`)}if(a!==he)return p();let m=`It may have reached @${l}. ${fe(d)} Otherwise they could get it twice.`;return vt({title:`Send it again, to ${r}?`,text:m,action:"Send again",submit:p})}let o=({to:n,approved_at:i},l,a)=>_t({title:`Record the email to ${n} as ${a?"sent":"not sent"}?`,body:()=>R`<p>${fe(i)} This cannot be changed later.</p>`,action:a?"It was sent":"It was not sent",submit:()=>e.act("resolve_message",{...l,happened:a,approvedAt:i})});function s(n,i){let{influencerId:l,handle:a,error_code:d,resend_to:r,obstacle:c}=n,p=n.resend_from===n.sender?"":` from ${n.resend_from}`;return R`
      ${c&&R`<small>It cannot be sent again. ${c}</small>`}
      ${d===he&&R`<button onClick=${()=>o(n,i,!0)}>It was sent</button>
          <button onClick=${()=>o(n,i,!1)}>It was not sent</button>`}
      ${c?R`<button onClick=${()=>N(e,{id:l,handle:a})}>Open @${a}</button>`:R`<button class="wraps" onClick=${()=>t(n,i)}>
              ${r?`Send again to ${r}${p}`:"Move to Ready to send"}
            </button>`}`}return S(e,"failed",{intro:"Sending one again is logged as a new approval by you.",none:Ct("check","No failed deliveries","An approved message that was cancelled or could not be sent appears here, with the reason."),actions:s})}import{badge as xe,card as Wt,count as Ie,empty as Oe,html as k,label as Vt,labelled as Z,number as De,searchBox as Kt,select as A,table as Yt,tickBox as Jt,useEffect as Qt,useRemote as Te,useSelection as zt}from"../greenroom.js";import{count as $e,openForm as Et,toast as xt}from"../greenroom.js";var Q=50;function be(e,t,o){async function s(i){let[l,a]=[[...o.ids],i.values().campaign],d=0;for(;l.length;)try{let c={campaignId:a,influencerIds:l.slice(0,Q)};await e.act("enroll_influencer",c,{wait:l.length<=Q}),l.splice(0,Q)}catch(c){let p=l.indexOf(c.details?.influencerId);if(p<0)throw c;l.splice(p,1),d+=1}let r=d?` Left out ${$e(d,"influencer")} that had been deleted.`:"";xt(`Enrolled in ${t[a]}.${r}`),o.clear()}let n=Object.keys(t);Et({title:`Enrol ${$e(o.ids.length,"influencer")}`,intro:!n.length&&"There is no campaign yet. Create one under Campaigns first.",action:"Enrol",schema:{properties:{campaign:{enum:n,names:t}},required:["campaign"]},submit:s})}import{useEffect as It,useState as Ot}from"../greenroom.js";var Dt=["search","tier","grade","needsCheck","category","campaignId","draftStatus","outcome","page"];function we(e){let t=new URLSearchParams(location.hash.split("?")[1]),o=Object.fromEntries(Dt.map(n=>[n,t.get(n)??""])),s=Math.max(1,Number.parseInt(o.page,10)||1);return{...o,page:s,campaignId:t.get("campaignId")??e??""}}function ye(e){let[t,o]=Ot(()=>we(e));It(()=>{let n=()=>o(we(e));return addEventListener("hashchange",n),()=>removeEventListener("hashchange",n)},[]);function s(n){let i={...t,page:1,...n};i.campaignId||Object.assign(i,{draftStatus:"",outcome:""});let l=Object.entries(i).filter(([d,r])=>d==="page"?r>1:r||d==="campaignId"&&e),a=l.length?`?${new URLSearchParams(l)}`:"";history.replaceState(null,"",location.hash.split("?")[0]+a),o(i)}return[t,s]}import{bar as Ft,count as _e,html as W,loading as Ut,number as F,openDialog as Bt,Store as Xt,toast as qt,useStore as Ht}from"../greenroom.js";import{count as q,html as x,label as Tt,labelled as ve,number as G,select as H,table as Nt}from"../greenroom.js";var Rt=5,z=500,At={"":"Detect the encoding","utf-8":"UTF-8","utf-16":"UTF-16",cp949:"Korean (CP949)",cp1252:"Western (CP1252)"},jt={ignore:"Not imported",handle:"Instagram handle",link:"Profile URL",...ve(["name","first_name","last_name","email","followers","grade","category"]),...ve(["bio","platform"]),opt_out:"Do not contact",opt_in:"May be contacted"},ke=(e,t)=>[e.sheet&&Mt(e.sheet),Pt(e,t),e.sheet?.rows.length>0&&Lt(e.sheet.rows)];function Mt({source:e,rows:t,opt_outs:o,refused:s,warnings:n,layout:i}){let l=t.filter(r=>r.grade==="X").length,a=o.length,d=[`Read as ${e}.`,i.sheets.length>1&&`The file has ${q(i.sheets.length,"sheet")}.`,l>0&&`${G(l)} will be graded X, do not contact.`,a>0&&`${G(a)} more ${a>1?"addresses":"address"} opted out.`];return x`
    <div>
      <h3>${q(t.length,"row")} ready to import</h3>
      <p class="muted">${d.filter(Boolean).join(" ")}</p>
    </div>
    ${Ce(s,`${q(s.length,"row")} will be left out`)}
    ${Ce(n,`${q(n.length,"cell")} to check, in rows that will be imported`)}`}function Ce(e,t){return e.length?x`<div class="notice warn row-notes">
    <b>${t}</b>
    <ul tabindex="0" aria-label=${t}>
      ${e.slice(0,z).map(({row:o,cause:s})=>x`<li>Row ${o}: ${s}</li>`)}
      ${e.length>z&&x`<li>…and ${G(e.length-z)} more.</li>`}
    </ul>
  </div>`:null}function Pt({layout:e,choices:t,encoding:o},s){let n=Object.fromEntries((e?.sheets??[]).map(r=>[r,r])),i=Array.from({length:Math.max(10,(e?.header_row??0)+1)},(r,c)=>c?`Titles in row ${c}`:"No row of titles"),l=()=>({sheet:e.sheet,header_row:e.header_row});function a(r,c){let p=Object.entries(t.columns??{}).filter(([,h])=>h!==c),m=c==="ignore"?t.columns:Object.fromEntries(p);return s({choices:{...l(),columns:{...m,[r]:c}}})}let d=({letter:r,title:c,field:p,example:m})=>{let h=c||`Column ${r}`;return x`<div key=${r}>
      <b>${h}</b>
      <small>${m||"Empty"}</small>
      ${H(`Read ${h} as`,p??"ignore",jt,f=>a(r,f))}
    </div>`};return x`
    <div class="row">
      ${e?.sheets.length>1&&H("Sheet",e.sheet,n,r=>s({choices:{sheet:r}}))}
      ${e&&H("Header",e.header_row,i,r=>s({choices:{...l(),header_row:Number(r)}}))}
      ${!e?.sheet&&H("Encoding",o,At,r=>s({encoding:r}))}
    </div>
    ${e&&x`<div class="column-map">${e.columns.map(d)}</div>`}`}function Lt(e){let t=["handle","name","email","followers","grade"].filter(n=>e.some(i=>n in i)),o=n=>i=>n==="followers"?G(i[n]):i[n],s=Object.fromEntries(t.map(n=>[Tt(n),o(n)]));return x`<div class="card sample">${Nt(e.slice(0,Rt),s)}</div>`}var Se=4;function Gt({rows:e,opt_outs:t,chunk_rows:o}){let s=(l,a)=>Array.from({length:Math.ceil(l.length/a)},(d,r)=>l.slice(r*a,(r+1)*a)),n=l=>e.filter(a=>a.grade==="X"===l),i=[...s(n(!0),o/2),...s(n(!1),o)];return[...s(t,o).map(l=>({optOuts:l})),...i.map(l=>({rows:l}))]}function Ee(e){let t=Object.assign(new Xt,{file:null,encoding:"",choices:{}}),o;async function s(a){let d=Symbol();o=d,t.update({...a,sheet:null,problem:null,progress:null});let{file:r,encoding:c,choices:p}=t;if(!r)return;if(r.size>Se*2**20){let f=`The file is over ${Se} MB. Split it, or use greenroom influencers import.`;return t.update({problem:f})}let m=new URLSearchParams({encoding:c,choices:JSON.stringify(p)}),h=await e.request("POST",`sheets?${m}`,r).then(f=>({sheet:f,layout:f.layout}),({message:f,details:g})=>({problem:f,...g?.columns&&{layout:g}}));o===d&&t.update(h)}async function n({target:a}){let d=t.sheet?Gt(t.sheet):[];if(t.file&&!t.sheet&&!t.problem)throw new Error("The file is still being read. Look over the preview, then import it.");if(!d.length)throw new Error("Choose a file that has at least one row to import.");let r={chunks:0,rows:0,created:0,updated:0,unchanged:0,kept:0},c=t.progress??r;for(;c.chunks<d.length&&a.isConnected;){let C=d[c.chunks],u=C===d.at(-1),$=await e.act("import_influencers",C,{wait:u});for(let w of["created","updated","unchanged"])c[w]+=$[w];c.kept+=$.kept_x.length,c.rows+=C.rows?.length??0,c.chunks+=1,t.update({progress:c})}let{rows:p,created:m,updated:h,unchanged:f,kept:g}=c,b=g?` ${F(g)} stay graded X.`:"",y=`${F(m)} new, ${F(h)} updated, ${F(f)} unchanged`;qt(`Imported ${_e(p,"row")}: ${y}.${b}`)}let i=()=>W`
    <label class="field">
      <span>Spreadsheet</span>
      <input type="file" accept=".csv,.tsv,.txt,.xlsx"
        onChange=${({target:a})=>s({file:a.files[0],choices:{},layout:null})} />
      ${!t.file&&W`<small>
          CSV or XLSX with a column of handles. Rows are matched by handle, so importing twice is
          safe.
        </small>`}
    </label>`;function l(){let{file:a,sheet:d,problem:r,progress:c}=Ht(t);return c?W`<p role="status">
          ${F(c.rows)} of ${_e(d.rows.length,"row")} imported.
        </p>
        ${Ft(c.rows/d.rows.length)}`:[i(),r&&W`<p class="notice bad" role="alert">${r}</p>`,a&&!d&&!r&&Ut(),a&&ke(t,s)]}Bt({title:"Import influencers",action:"Import",wide:!0,submit:n,body:l})}var Ne=25,Zt={"":"Any tier",...Z(["nano","micro","mid","macro","mega"])},en={"":"Any grade",...Object.fromEntries(["A++","A+","A","B","C","X"].map(e=>[e,e]))},tn={"":"Any draft",none:"No draft",...Z(["pending","approved","sent","rejected","failed"])},nn={"":"Any outcome",...Z(["replied","bounced","unsubscribed"])};function Re({workspace:e,item:t}){let[[o,s],n]=[ye(t),zt()],{page:i,...l}=o,a=Object.fromEntries(Object.entries(l).filter(([,u])=>u)),[d,r]=Te(e,()=>Promise.all([B(e),e.read("list_categories"),e.read("list_influencers",{needsCheck:!0,perPage:1})])),[c,p]=Te(e,async u=>({...await e.read("list_influencers",u),page:u.page}),{...a,needsCheck:!!a.needsCheck,page:i,perPage:Ne}),m=u=>$=>s({[u]:$}),h=Math.max(1,Math.ceil((c?.total??0)/Ne));Qt(()=>{c?.page===i&&i>h&&s({page:h})},[c]);async function f(){let u=[];do u.push(await e.read("export_influencers",{after:u.at(-1)?.next}));while(u.at(-1).next);let $=URL.createObjectURL(new Blob(u.map(w=>w.csv),{type:"text/csv"}));Object.assign(document.createElement("a"),{href:$,download:`${e.id}-influencers.csv`}).click(),URL.revokeObjectURL($)}let g={Influencer:u=>k`<div class="person">
      ${Jt(`Select @${u.handle}`,n,u.id)}
      <button class="lines" onClick=${()=>N(e,u,()=>n.remove(u.id))}>
        <b>@${u.handle}</b>
        <small>${[u.name,u.email].filter(Boolean).join(" · ")}</small>
        ${u.needs_check&&k`<small>${xe("pending","Needs a check")} ${u.notes}</small>`}
      </button>
    </div>`,Followers:u=>De(u.followers),Tier:u=>u.tier&&Vt(u.tier),Grade:u=>u.grade==="X"?xe("rejected","Do not contact"):u.grade,Category:u=>u.category};function b({influencers:u,total:$}){return $?k`${Yt(u,g)}
        <footer class="pager">
          <span class="muted">
            ${Ie($,"influencer")}${h>1&&`, page ${i} of ${De(h)}`}
          </span>
          <button class="small" disabled=${i===1} onClick=${()=>s({page:i-1})}>
            Previous
          </button>
          <button class="small" disabled=${i>=h} onClick=${()=>s({page:i+1})}>
            Next
          </button>
        </footer>`:Object.keys(a).length?Oe("send","Nobody matches","Try a shorter search, or fewer filters."):Oe("send","No influencers yet","Import a spreadsheet, or let an agent add them.")}function y(u){let $=(v,M)=>k`<button class="small" onClick=${()=>s({needsCheck:M})}>${v}</button>`,w=c?.influencers.filter(v=>v.needs_check&&n.has(v.id)),_=()=>Y(e,w,n.clear);return!u&&!o.needsCheck?null:k`<div class="notice row lead ${u?"warn":""}">
      <span>
        ${u?`Nothing goes to ${Ie(u,"influencer")} until someone answers a note.`:"Every note is answered."}
      </span>
      ${w?.length>0&&k`<button class="small" onClick=${_}>Allow contact with ${w.length}</button>`}
      ${o.needsCheck?$("Show everyone",""):$("Show them","yes")}
    </div>`}function C([{campaigns:u},{categories:$},w]){let _=Object.fromEntries(u.map(({id:U,name:Xe})=>[U,Xe])),v=[...$,o.category].filter(Boolean).map(U=>[U,U]),M=k`
      ${n.ids.length>0&&k`<button class="primary" onClick=${()=>be(e,_,n)}>
          Enrol ${n.ids.length} in a campaign
        </button>`}
      <button onClick=${f}>Export</button>
      <button onClick=${()=>X(e)}>Add</button>
      <button class=${!n.ids.length&&"primary"} onClick=${()=>Ee(e)}>
        Import
      </button>`,V=Wt({title:"Influencers",about:"Tick people to enrol them in a campaign.",actions:M},k`
      <div class="row filters">
        ${Kt("Search by name, handle, email or URL",o.search,m("search"))}
        ${A("Tier",o.tier,Zt,m("tier"))}
        ${A("Grade",o.grade,en,m("grade"))}
        ${A("Category",o.category,{"":"Any category",...Object.fromEntries(v)},m("category"))}
        ${A("Campaign",o.campaignId,{"":"Any campaign",..._},m("campaignId"))}
        ${o.campaignId&&A("Draft",o.draftStatus,tn,m("draftStatus"))}
        ${o.campaignId&&A("Outcome",o.outcome,nn,m("outcome"))}
      </div>
      ${p??b(c)}`);return k`<div class="stack">${y(w.total)}${V}</div>`}return r??C(d)}import{ago as on,card as an,confirmDanger as sn,empty as rn,html as I,number as Ae,only as ln,openForm as cn,readable as dn,SettingsCard as mn,useRemote as un}from"../greenroom.js";var je={required:["address","host","password"],properties:{address:{format:"text",title:"Send from",maxLength:254},host:{},port:{type:"integer",description:"Empty means 587, or 465 for TLS."},security:{enum:["starttls","tls"]},username:{description:"Empty means the address."},password:{format:"password",title:"App password",maxLength:500,description:"It is stored encrypted and never shown."},testTo:{format:"text",title:"Send a test to",maxLength:254,description:"Optional."},imap:{type:"boolean",title:"Read replies and bounces",description:"Only answers to mail that was sent from here are stored. Nothing is marked read."},imapHost:{title:"IMAP server",description:"Empty means the same server."},imapPort:{type:"integer",title:"IMAP port",description:"Empty means 993."}}},ee={gmail:{name:"Gmail",fields:["address","password","testTo","imap"]},smtp:{name:"an SMTP server",fields:Object.keys(je.properties)},ses:{name:"Amazon SES",fields:["address","testTo"]}};function Me({workspace:e}){let[t,o]=un(e,()=>Promise.all([e.read("get_mailbox"),e.get("forms/update_mailbox")])),s=d=>e.act("update_mailbox",Object.fromEntries(Object.entries(d).map(([r,c])=>[r,c??""])));function n(d,r){let{name:c,fields:p}=ee[d],m={...r,imap:!!r?.imapHost},h=p.filter(f=>(m[f]??null)!==null);cn({title:`Connect ${c}`,intro:`The connection is checked before anything is saved. ${r?"The sender name, signature and daily limit stay as they are. Email that was approved for this address does not go from another.":""}`,action:"Connect",schema:ln(je,p),initial:Object.fromEntries(h.map(f=>[f,m[f]])),submit:f=>e.send("PUT","mailbox",{provider:d,...f.values()})})}let i=([d,{name:r}])=>I`<button onClick=${()=>n(d)}>Connect ${r}</button>`,l=()=>sn({title:"Disconnect the mailbox?",text:"Queued email fails at its turn, unless this address is connected again by then. New drafts will be Instagram DMs.",action:"Disconnect",submit:()=>e.send("DELETE","mailbox")});function a([{mailbox:d,sentToday:r,inbox:c},p]){if(!d)return rn("send","No mailbox is connected","Connect one to send approved drafts by email. Until then, every draft is an Instagram DM.",I`<div class="row">${Object.entries(ee).map(i)}</div>`);let{address:m,provider:h,host:f,port:g,captured:b,dailyLimit:y}=d;return I`<div class="stack narrow">
      ${an({title:"Mailbox",actions:I`
            ${d.imapHost&&I`<button onClick=${()=>e.act("check_replies")}>Check for replies</button>`}
            <button onClick=${()=>n(h,d)}>
              ${f?"Change password or server":"Change address"}
            </button>
            <button class="danger" onClick=${l}>Disconnect</button>`},I`<div class="stack">
        ${b&&I`<p class="notice warn">
            This is a local run, so SES mail is captured and reaches nobody.
          </p>`}
        ${c?.error&&I`<p class="notice bad">Replies are not being read. ${c.error}</p>`}
        ${dn({from:m,through:f?`${f}:${g}`:ee[h].name,sentToday:`${Ae(r)} of ${Ae(y)}`,replies:d.imapHost?`From ${d.imapHost}, ${c?.checked_at?`read ${on(c.checked_at)}`:"not read yet"}`:"Not read"})}
      </div>`)}
      <${mn} title="Sending" about="Mail past the daily limit waits for the next day, or until you raise the limit."
        schema=${p.input} values=${d} save=${s} />
    </div>`}return o??a(t)}import{confirmDanger as pn,copy as hn,empty as fn,html as te,toast as Pe}from"../greenroom.js";function Le({workspace:e}){async function t(l,a){await e.act("mark_dm_sent",a),Pe(`The DM to @${l} is marked as sent. You can undo that under Sent.`)}let o=({handle:l,block:a,obstacle:d},r)=>pn({title:`Release the DM to @${l}?`,text:`${d} Release it only if that was not their own wish, as with a manager's address. The address still gets no email.`,action:"Release",submit:()=>e.act("release_dm",{...r,block:a})});async function s({handle:l},a){await e.act("cancel_message",a),Pe(`The DM to @${l} is cancelled. You can bring it back under Failed.`)}let n=(l,a)=>te`
    <button onClick=${()=>N(e,{id:a.influencerId,handle:l.handle})}>
      Open @${l.handle}
    </button>
    ${l.block&&te`<button onClick=${()=>o(l,a)}>Release</button>`}
    <button onClick=${()=>s(l,a)}>Do not send</button>`,i=({handle:l,text:a,link:d},r)=>te`
    <button onClick=${()=>hn(a)}>Copy text</button>
    <a class="button" href=${d} target="_blank" rel="noreferrer">Open conversation</a>
    <button class="primary" onClick=${()=>t(l,r)}>Mark as sent</button>`;return S(e,"ready",{intro:"Instagram does not let a business start a conversation through its API, so you send these yourself.",none:fn("send","Nothing to send","Instagram DMs that you approve in Review wait here for you to send them."),actions:(l,a)=>(l.obstacle?n:i)(l,a)})}import{badge as ne,empty as gn,html as Fe,moment as $n,toast as bn}from"../greenroom.js";var wn={replied:"good",bounced:"bad",unsubscribed:"bad"};function Ue({workspace:e}){async function t({handle:o},s){await e.act("unmark_dm_sent",s),bn(`The DM to @${o} is back under Ready to send.`)}return S(e,"sent",{intro:"Email that the mail server accepted, and DMs that you marked as sent.",none:gn("send","Nothing sent yet","Approve a draft in Review, and it appears here once it has gone out."),actions:(o,s)=>Fe`
      ${o.captured?ne("pending","Captured locally, not delivered"):ne("sent")}
      ${o.outcomes.map(n=>ne(n,void 0,wn[n]))}
      <small>${$n(o.sent_at)}</small>
      ${o.channel==="dm"&&Fe`<button class="small" onClick=${()=>t(o,s)}>Mark as not sent</button>`}`})}import{confirmDanger as yn,empty as vn,html as oe,moment as Cn,toast as kn,until as _n}from"../greenroom.js";function Be({workspace:e}){async function t({handle:n},i){await e.act("send_message_now",i),kn(`The email to @${n} is on its way.`)}let o=({handle:n,to:i},l)=>yn({title:`Stop the email to @${n}?`,text:`Nothing goes to ${i}. It moves to Failed, from where you can send it after all.`,action:"Do not send",submit:()=>e.act("cancel_message",l)}),s=({next_try:n})=>n&&oe`<small>Next try: ${_n(n)>0?Cn(n):"now"}</small>`;return S(e,"queued",{intro:"Approved email that has not left yet. Send now also goes past the daily limit.",none:vn("check","No email is waiting","Approved email waits here until it is sent."),actions:(n,i)=>oe`
      ${n.obstacle?oe`<small>If that is still so at its turn, it moves to Failed.</small>`:s(n)}
      <button onClick=${()=>o(n,i)}>Cancel</button>
      <button disabled=${!!(n.obstacle||n.needs_check)} onClick=${()=>t(n,i)}>Send now</button>`})}var j={section:"Outreach",icon:"send"},Do=[{...j,path:"influencers",title:"Influencers",view:Re},{...j,path:"campaigns",title:"Campaigns",view:se},{...j,path:"ready",title:"Ready to send",view:Le},{...j,path:"waiting",title:"Waiting",view:Be},{...j,path:"sent",title:"Sent",view:Ue},{...j,path:"failed",title:"Failed",view:ge},{section:"Settings",path:"mailbox",title:"Mailbox",view:Me}],To=[ce];export{Do as pages,To as reviews};
